import type { Rng } from '@vtg/core';

/** A token whose logit is this far below the best has a negligible share. Nearly all are, which saves their `exp`. */
const NEGLIGIBLE = 14;

function argMax(logits: Float32Array): number {
  let best = 0;
  for (let token = 1, top = logits[0]; token < logits.length; token++) {
    if (logits[token] <= top) continue;
    top = logits[token];
    best = token;
  }
  return best;
}

/** `log Σ exp(logit / temperature)`. */
function logSumExp(logits: Float32Array, temperature = 1, top = logits[argMax(logits)]): number {
  const least = top - NEGLIGIBLE * temperature;
  let sum = 0;
  for (let token = 0; token < logits.length; token++)
    if (logits[token] > least) sum += Math.exp((logits[token] - top) / temperature);
  return top / temperature + Math.log(sum);
}

/** The probability that the next token is one of these. */
export function probabilityOf(tokens: readonly number[], logits: Float32Array): number {
  const total = logSumExp(logits);
  return tokens.reduce((sum, token) => sum + Math.exp(logits[token] - total), 0);
}

/** The likeliest token at a temperature of 0, or else one drawn by `rng`. Its log probability is that at 1. */
export function chooseToken(
  logits: Float32Array,
  temperature: number,
  rng: Rng,
): { token: number; logProbability: number } {
  let token = argMax(logits);
  const top = logits[token];
  if (temperature > 0) {
    const total = logSumExp(logits, temperature, top);
    let left = rng.uniform();
    const drawn = logits.findIndex((logit) => {
      if (logit > top - NEGLIGIBLE * temperature) left -= Math.exp(logit / temperature - total);
      return left < 0;
    });
    if (drawn >= 0) token = drawn;
  }
  return { token, logProbability: logits[token] - logSumExp(logits, 1, top) };
}
