// The speech on which settings are chosen: people's recordings from Debian's packages, joined with pauses.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Rng } from '@vtg/core';
import { amplify, concatenate, decode, RATE, silence } from './sounds.mjs';

const PACKAGES =
  'asterisk-core-sounds-{en,es,fr}-wav asterisk-core-sounds-en-g722 asterisk-moh-opsound-wav pocketsphinx-testdata';
const VOICES = { en: 'en_US_f_Allison', es: 'es_MX_f_Allison', fr: 'fr_CA_f_June' };

/** A number can be written in several ways, and a remark in brackets is not spoken. */
const AMBIGUOUS = /[\d()[\]<>*#]|\.\.\.|\b(zero|one|two|three|four|five|six|seven|eight|nine)\b/i;

function shared(path) {
  const found = join(process.env.VTG_SOUNDS ?? '/usr/share', path);
  if (existsSync(found)) return found;
  throw new Error(`There is no ${found}. Install Debian's ${PACKAGES}, or set VTG_SOUNDS to their usr/share.`);
}

/** Telephone prompts of at least seven words, at 16 kHz in `g722` and at 8 kHz in `wav`. */
export function prompts(language, format) {
  const list = shared(`doc/asterisk-core-sounds-${language}/core-sounds-${language}.txt.gz`);
  const folder = shared(`asterisk/sounds/${VOICES[language]}`);
  return [...String(gunzipSync(readFileSync(list))).matchAll(/^([\w/-]+): (.+)$/gm)]
    .map(([, name, text]) => ({ file: join(folder, `${name}.${format}`), text }))
    .filter(({ file, text }) => text.split(/\s+/).length >= 7 && !AMBIGUOUS.test(text) && existsSync(file));
}

/** Five sentences of an audio book. */
export function book() {
  const folder = shared('pocketsphinx/test/data/librivox');
  const lines = readFileSync(join(folder, 'transcription'), 'utf8').matchAll(/<s> (.+) <\/s> \((.+)\)/g);
  return [...lines].map(([, text, name]) => ({ file: join(folder, `${name}.wav`), text }));
}

/** Five pieces of music with no singing, 18 minutes in all. */
export function music() {
  const folder = shared('asterisk/moh');
  return readdirSync(folder)
    .sort()
    .map((name) => decode('-i', join(folder, name)));
}

/** Joins utterances with pauses of 0.15 to 1.2 s, for about `seconds`. */
export function inOrder(utterances, seconds, seed) {
  const rng = new Rng(seed);
  const [parts, truth] = [[], []];
  let start = 0;
  for (const { file, text, decibels = 0 } of utterances) {
    if (start > seconds) break;
    const all = amplify(decode('-i', file), decibels);
    const least = all.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0) / 20;
    const isLoud = (sample) => Math.abs(sample) > least;
    const spoken = all.subarray(Math.max(all.findIndex(isLoud) - 800, 0), all.findLastIndex(isLoud) + 800);
    const pause = silence(rng.uniform(0.15, 1.2));
    parts.push(spoken, pause);
    truth.push({ start, end: start + spoken.length / RATE, text });
    start += (spoken.length + pause.length) / RATE;
  }
  return { samples: concatenate(parts), truth };
}

/** The same, in a random order. */
export const recording = (utterances, seconds, seed) => inOrder(new Rng(seed).shuffled(utterances), seconds, seed);
