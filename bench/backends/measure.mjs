// Checks and times one row on each backend.
import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { quartiles } from '../speed/quartiles.mjs';
import { startWorker } from '../speed/worker.mjs';

/** Not `findPython`, which would download PyTorch. */
const PYTHON = process.env.VTG_PYTHON ?? 'python3';

/** How far a result in float32 may be from the CPU's, as a share of its length. TF32 would be further. */
const TOLERANCE = 1e-4;

/** The same with int8 weights. It is a cosine of 0.995. */
const INT8_TOLERANCE = 0.1;

/** The warm-up takes at least this many rounds, and this long, so that a GPU has raised its clock. */
const WARM_UP = { rounds: 2, ms: 1000 };

/** Why PyTorch cannot run on a GPU here, if it cannot. */
export function whyNoCuda() {
  const probe = 'import torch, transformers, accelerate, threadpoolctl; print(torch.cuda.is_available())';
  const { error, status, stdout, stderr } = spawnSync(PYTHON, ['-c', probe], { encoding: 'utf8' });
  if (error) return `${PYTHON} did not start`;
  if (status !== 0) return `${PYTHON} says "${stderr.trim().split('\n').at(-1)}"`;
  return stdout.trim() === 'True' ? undefined : `the PyTorch of ${PYTHON} finds no CUDA device`;
}

/** The largest relative error among `outputs`, each of which is a number or a vector. */
function largestError(outputs, reference) {
  const errors = reference.map((output, at) => {
    const [wanted, found] = [[output].flat(), [outputs[at]].flat()];
    return Math.hypot(...wanted.map((value, place) => value - (found[place] ?? Number.NaN))) / Math.hypot(...wanted);
  });
  return Math.max(...errors);
}

async function withWorker(side, use) {
  const worker = startWorker(side);
  try {
    return await use({ ...worker, ...(await worker.ready) });
  } finally {
    worker.stop();
  }
}

async function timeRounds(worker, rounds) {
  const start = performance.now();
  for (let round = 0; round < WARM_UP.rounds || performance.now() - start < WARM_UP.ms; round++) await worker.round();
  const times = [];
  while (times.length < rounds) times.push((await worker.round()).ms);
  return quartiles(times);
}

/**
 * For each side, its `description`, its `error` against the native kernels in float32, and the quartiles of its `ms`.
 * The sides run one after another, not in turns, since a GPU that waits lowers its clock.
 */
export async function measure(job, { rounds, withCuda, cache }) {
  const ours = (choices) => ({
    command: process.execPath,
    script: join(import.meta.dirname, 'ours.mjs'),
    job: { ...job, ...choices },
    // Without VTG_DATA, the training rows generate their batches.
    env: { VTG_CACHE: cache, VTG_DATA: undefined },
  });
  const cuda = {
    command: PYTHON,
    script: join(import.meta.dirname, 'run_cuda.py'),
    job,
    env: { PYTHONPATH: ['../peers', '../torch'].map((path) => join(import.meta.dirname, path)).join(delimiter) },
  };
  const sides = {
    native: ours({ backend: 'native' }),
    webgpu: ours({ backend: 'webgpu', dtype: 'f32' }),
    ...(job.isPretrained && { 'webgpu-int8': ours({ backend: 'webgpu', dtype: 'int8' }) }),
    ...(withCuda && { cuda }),
  };

  const reference = await withWorker(ours({ backend: 'native', dtype: 'f32', isReference: true }), (worker) =>
    worker.outputs(),
  );
  const results = {};
  for (const [name, side] of Object.entries(sides)) {
    results[name] = await withWorker(side, async (worker) => {
      const error = largestError(await worker.outputs(), reference);
      const isRounded = job.isPretrained && (name === 'native' || name === 'webgpu-int8');
      if (!(error <= (isRounded ? INT8_TOLERANCE : TOLERANCE)))
        throw new Error(`The results of ${name} differ from the CPU's by ${error} of their size.`);
      return { description: worker.description, error, ms: await timeRounds(worker, rounds) };
    });
  }
  return results;
}
