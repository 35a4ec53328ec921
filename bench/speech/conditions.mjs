// The recordings on which the model and the settings are chosen. Each gives its `samples`, and the `truth`.
import { book, inOrder, music, prompts, recording } from './prompts.mjs';
import { amplify, concatenate, cut, decode, mix, RATE, silence } from './sounds.mjs';

const english = (seconds, seed) => recording([...prompts('en', 'g722'), ...book()], seconds, seed);
const changed = ({ samples, truth }, change) => ({ samples: change(samples), truth });

/** Speech that starts after 40 s of music, and is broken by more music and by silence. */
function betweenMusic() {
  const [first, second] = music();
  const breaks = [cut(first, 20, 60), cut(second, 20, 32), silence(20)];
  const [parts, truth] = [[], []];
  for (const [seed, pause] of breaks.entries()) {
    const speech = english(12, seed);
    const shift = concatenate([...parts, pause]).length / RATE;
    truth.push(...speech.truth.map(({ start, end, text }) => ({ start: start + shift, end: end + shift, text })));
    parts.push(pause, speech.samples);
  }
  return { samples: concatenate([...parts, cut(first, 100, 120)]), truth };
}

/** Every third utterance is another voice's, and 28 dB quieter. */
function withQuietVoice() {
  const [loud, quiet] = [prompts('en', 'g722').slice(2), book()];
  const turns = quiet.flatMap((one, at) => [...loud.slice(2 * at, 2 * at + 2), { ...one, decibels: -28 }]);
  return inOrder(turns, 60, 6);
}

export const CONDITIONS = {
  English: () => english(120, 1),
  'English, 8 kHz': () => recording(prompts('en', 'wav'), 45, 2),
  'English, 50 dB quieter': () =>
    changed(english(45, 3), (samples) => amplify(samples, -50).map((x) => Math.round(x * 2 ** 15) / 2 ** 15)),
  'English, 5 dB over music': () => changed(english(45, 4), (samples) => mix(samples, music()[1], 5)),
  'English, 5 dB over noise': () =>
    changed(english(45, 5), (samples) => mix(samples, decode('-f', 'lavfi', '-i', 'anoisesrc=d=200:c=pink:s=1'), 5)),
  'English, with a far voice': withQuietVoice,
  'English between music': betweenMusic,
  'Spanish, 8 kHz': () => recording(prompts('es', 'wav'), 70, 1),
  'French, 8 kHz': () => recording(prompts('fr', 'wav'), 70, 1),
};
