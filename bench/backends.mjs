// Times the same work on one backend, on generated batches. See docs/performance.md.
//   pnpm bench:backends --backend native|webgpu [--threads N] [--rounds N]
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import * as tf from '@tensorflow/tfjs';
import { F2G } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { block } from './speed/block.mjs';
import { DIMS } from './speed/charades-batches.mjs';
import { f2gStep } from './speed/f2g.mjs';
import { ROWS } from './speed/rows.mjs';
import { normal } from './speed/training.mjs';
import { vslnetStep } from './speed/vslnet.mjs';

const { values: flags } = parseArgs({
  options: {
    backend: { type: 'string' },
    threads: { type: 'string', default: '2' },
    rounds: { type: 'string', default: '15' },
  },
});
const WARM_UP_ROUNDS = 3;

const BACKENDS = {
  async native() {
    const active = await useFastBackend({ threads: Number(flags.threads) });
    if (active.kernels === 'wasm') throw new Error(`This needs the native kernels, not the ${active.description}.`);
    return active;
  },
  webgpu: useWebGpu,
};

/**
 * Sets up a row of `pnpm bench`. Those also work out a check for their twin, by synchronous reads, which WebGPU lacks in
 * Node. There is no twin here, so those reads give zeros until the row is set up.
 */
async function withoutCheck(setUp) {
  const backend = tf.backend();
  const { readSync } = backend;
  if (flags.backend === 'webgpu') {
    backend.readSync = (dataId) => backend.tensorMap.get(dataId).values ?? new Float32Array(1);
  }
  try {
    return (await setUp()).run;
  } finally {
    backend.readSync = readSync;
  }
}

/** A query of 8 words on an indexed video of 30 steps, with the default model. */
async function f2gQuery() {
  const vectors = async (steps, dim) => ({ values: await normal([steps, dim]).data(), steps, dim });
  const model = new F2G({ ...DIMS, seed: 0 });
  const index = await model.index({ ...(await vectors(30, DIMS.videoDim)), step: 1, duration: 30 });
  const query = await vectors(8, DIMS.textDim);
  return () => index.find(query);
}

const stage1 = ROWS.find(({ name }) => name === 'f2g-step').options;

/** A round of 12 steps sees each batch once. */
const WORK = [
  { name: 'block', repeats: 4, setUp: () => withoutCheck(block) },
  { name: 'vslnet-step', repeats: 12, setUp: () => withoutCheck(vslnetStep) },
  { name: 'f2g-step', repeats: 12, setUp: () => withoutCheck(() => f2gStep(stage1)) },
  { name: 'f2g-query', repeats: 50, setUp: f2gQuery },
];

/** The time of one `run`, in ms. A GPU may still owe the last update, so the round ends on a read that queues behind it. */
async function timeRound(run, repeats) {
  const start = performance.now();
  for (let i = 0; i < repeats; i++) await run();
  const last = tf.fill([1], 0);
  await last.data();
  last.dispose();
  return (performance.now() - start) / repeats;
}

function medianWithQuartiles(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const [low, median, high] = [0.25, 0.5, 0.75].map((share) => {
    const place = share * (sorted.length - 1);
    return Number(((sorted[Math.floor(place)] + sorted[Math.ceil(place)]) / 2).toPrecision(3));
  });
  return `${median} (${low}–${high})`;
}

if (!Object.hasOwn(BACKENDS, flags.backend)) throw new Error('--backend must be native or webgpu.');
if (!/^[1-9]\d*$/.test(flags.rounds)) throw new Error('--rounds must be a whole number of at least 1.');
delete process.env.VTG_DATA; // With it, the rows would load real batches.
const { description } = await BACKENDS[flags.backend]();
console.log(`${description}; ${cpus()[0].model}; Node ${process.version}.`);
console.log(`Medians of ${flags.rounds} rounds in ms, with quartiles, and the first round of the warm-up.`);
for (const { name, repeats, setUp } of WORK) {
  const run = await setUp();
  const times = [];
  while (times.length < WARM_UP_ROUNDS + Number(flags.rounds)) times.push(await timeRound(run, repeats));
  console.log(
    `${name.padEnd(12)} ${medianWithQuartiles(times.slice(WARM_UP_ROUNDS)).padEnd(20)} ${times[0].toFixed(1)}`,
  );
}
