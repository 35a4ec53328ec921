// How near a side's outputs are to those of Transformers in float32. Each measure has a floor, which our default type must hold.
import { wordErrors } from '../speech/scores.mjs';
import { quartiles } from './quartiles.mjs';

const dot = (a, b) => a.reduce((total, value, at) => total + value * b[at], 0);
const cosine = (a, b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
const isNear = (value, reference, share) => Math.abs(value - reference) <= share * Math.abs(reference);

/** Of one vector for each picture or text. */
export function cosines(vectors, reference) {
  const all = reference.map((vector, at) => cosine(vectors[at], vector));
  const [least, median] = [Math.min(...all), quartiles(all)[1]];
  return {
    summary: `cosine: least ${least.toFixed(4)}, median ${median.toFixed(4)}`,
    floor: 'a least cosine of 0.98 and a median of 0.995',
    holds: least >= 0.98 && median >= 0.995,
  };
}

/** Of the likeliest token after each prefix of a real text, and the mean loss on its true tokens. */
export function nextTokens({ choices, loss }, reference) {
  const same = reference.choices.filter((token, at) => token === choices[at]).length / reference.choices.length;
  const perplexity = Math.exp(loss);
  return {
    summary: `same next token ${(100 * same).toFixed(1)}%, perplexity ${perplexity.toFixed(2)}`,
    floor: "float32's next token 90% of the time, and its perplexity within 3%",
    holds: same >= 0.9 && isNear(perplexity, Math.exp(reference.loss), 0.03),
  };
}

/** Of a transcript. */
export function sameWords(text, reference) {
  const { errors, words } = wordErrors([{ text }], [{ text: reference }]);
  return {
    summary: `${errors} of ${words} words differ`,
    floor: "float32's words but for 5%",
    holds: errors <= 0.05 * words,
  };
}

/** Of a training step. */
export function lossAndGradient([loss, norm], reference) {
  return {
    summary: `loss ${loss.toFixed(4)}, gradient norm ${norm.toFixed(4)}`,
    floor: "float32's loss within 2%, and its gradient norm within 10%",
    holds: isNear(loss, reference[0], 0.02) && isNear(norm, reference[1], 0.1),
  };
}

/** In float32, we and the twin must do the same sums. */
export function expectAgreement(name, ours, twin) {
  if (ours.length !== twin.length || !ours.every((value, at) => isNear(twin[at], value, 1e-4))) {
    throw new Error(`${name}: from the same weights, we give ${ours} and the twin gives ${twin}.`);
  }
}
