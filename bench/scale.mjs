// Shows that neither the time of a step nor the peak memory grows with the data set. See docs/performance.md.
//   pnpm bench:scale [--videos 1000]
import { linkSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { encodeSafetensors, Rng } from '@vtg/core';
import { vtg } from './command.mjs';
import { readRecords } from './json-lines.mjs';

const smaller = Number(parseArgs({ options: { videos: { type: 'string', default: '1000' } } }).values.videos);
const [STEPS, DIM, WORDS] = [128, 1024, 500];

/** The other videos are links to these. To vtg each is a file of its own, and the disk needs no gigabytes. */
const DISTINCT_VIDEOS = 100;

const folder = mkdtempSync(join(tmpdir(), 'vtg-scale-'));
const file = (name) => join(folder, name);
const rng = new Rng(0);

function writeQueries(name, count, first) {
  const lines = Array.from({ length: count }, (_, at) => {
    const query = Array.from({ length: rng.integer(8, 20) }, () => `w${rng.integer(0, WORDS - 1)}`).join(' ');
    const start = rng.uniform(0, 80);
    return JSON.stringify({
      qid: first + at,
      vid: `v${first + at}`,
      duration: 120,
      query,
      relevant_windows: [[start, start + 40]],
    });
  });
  writeFileSync(file(name), lines.join('\n'));
}

try {
  mkdirSync(file('features'));
  const video = (number) => file(`features/v${number}.safetensors`);
  for (let number = 0; number < 10 * smaller + 1; number++) {
    if (number >= DISTINCT_VIDEOS) linkSync(video(number % DISTINCT_VIDEOS), video(number));
    else
      writeFileSync(
        video(number),
        encodeSafetensors({
          x: { shape: [STEPS, DIM], values: new Float32Array(STEPS * DIM).map(() => rng.uniform()) },
        }),
      );
  }
  const vector = () => Array.from({ length: 300 }, () => rng.normal().toFixed(3)).join(' ');
  writeFileSync(file('glove.txt'), Array.from({ length: WORDS }, (_, word) => `w${word} ${vector()}\n`).join(''));
  writeQueries('val.jsonl', 1, 0);

  // Both sizes make about the same number of updates.
  for (const [videos, epochs] of [
    [smaller, 10],
    [10 * smaller, 1],
  ]) {
    writeQueries('train.jsonl', videos, 1);
    const inputs = {
      train: file('train.jsonl'),
      val: file('val.jsonl'),
      features: file('features'),
      text: file('glove.txt'),
    };
    const { peaks } = await vtg(['train'], { model: 'vslnet', ...inputs, out: file(`run-${videos}`), epochs });
    const { seconds, step } = readRecords(file(`run-${videos}/log.jsonl`)).at(-1);
    console.log(
      `${videos} videos: ${((1000 * seconds) / step).toFixed(0)} ms a step over ${step} steps, peak memory ${Math.max(...peaks)} MB`,
    );
  }
} finally {
  rmSync(folder, { recursive: true });
}
