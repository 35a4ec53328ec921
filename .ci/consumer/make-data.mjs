// Writes a tiny data set into data/: each video is noise, with one word's channel raised for some seconds.
import { mkdirSync, writeFileSync } from 'node:fs';
import { encodeSafetensors, Rng } from '@vtg/core';

const WORDS = ['opens', 'closes', 'carries', 'drops'];
const [SECONDS, DIM] = [16, 8];
const rng = new Rng(0);

function example(vid, qid) {
  const word = qid % WORDS.length;
  const start = rng.integer(0, SECONDS - 6);
  const end = start + rng.integer(3, 6);
  const values = Float32Array.from({ length: SECONDS * DIM }, () => 0.3 * rng.normal());
  for (let second = start; second < end; second++) values[second * DIM + word] += 3;
  writeFileSync(`data/features/${vid}.safetensors`, encodeSafetensors({ features: { shape: [SECONDS, DIM], values } }));
  return { qid, vid, duration: SECONDS, query: `someone ${WORDS[word]}`, relevant_windows: [[start, end]] };
}

const writeLines = (name, lines) => writeFileSync(`data/${name}`, `${lines.join('\n')}\n`);

mkdirSync('data/features', { recursive: true });
writeLines('features/features.json', [JSON.stringify({ version: 1, encoder: 'generated', step: 1 })]);
const vectors = ['someone', ...WORDS].map((word) =>
  [word, ...Array.from({ length: DIM }, () => rng.normal())].join(' '),
);
writeLines('glove.txt', vectors);
for (const [split, length] of Object.entries({ train: 64, val: 4, test: 3 })) {
  const lines = Array.from({ length }, (_, qid) => JSON.stringify(example(`${split}-${qid}`, qid)));
  writeLines(`${split}.jsonl`, lines);
}
