// Checks and times one row.
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { PEERS, twin } from '../peers/index.mjs';
import { expectAgreement } from './accuracy.mjs';
import { quartiles } from './quartiles.mjs';
import { startWorker } from './worker.mjs';

/** Long enough for the last side's idle threads to stop spinning. */
const PAUSE_MS = 40;

const ourSide = (job) => ({ command: process.execPath, script: join(import.meta.dirname, 'ours.mjs'), job });

/** Gives `use` a function that starts a side. All that it started are stopped at the end. */
async function withSides(use) {
  const workers = [];
  async function start(side) {
    const worker = startWorker(side);
    workers.push(worker);
    return { ...side, ...worker, ...(await worker.ready) };
  }
  try {
    return await use(start);
  } finally {
    for (const worker of workers) worker.stop();
  }
}

/** By work and kernels, as several rows share one. */
const references = new Map();

/** The twin's outputs, once it has agreed with our network in float32. */
async function float32Reference(job, runningTwin) {
  const key = JSON.stringify([job.work, job.options, job.kernels]);
  if (!references.has(key)) {
    await withSides(async (start) => {
      // The sides that are running may have mapped the row's own file.
      const exactJob = { ...job, dtype: 'f32', file: `${job.file}.f32` };
      const exact = await start(ourSide(exactJob));
      const reference = runningTwin ?? (await start(twin(exactJob)));
      expectAgreement(job.name, exact.check, reference.check);
      references.set(key, await reference.outputs());
    });
  }
  return references.get(key);
}

/** Each side's rounds. The sides take turns, and the order is reversed after each round. */
async function takeTurns(sides, rounds, warmUps) {
  const results = new Map(sides.map((side) => [side, []]));
  for (let round = -warmUps; round < rounds; round++) {
    for (const side of round % 2 ? sides : sides.toReversed()) {
      const result = await side.round();
      if (round >= 0) results.get(side).push(result);
      await pause(PAUSE_MS + (side.spinsMs ?? 0));
    }
  }
  return [...results.values()];
}

/** The row with its `ratio`, and its `sides`, ours first. Each has its times' quartiles, and perhaps an `accuracy`. */
export function measure(row, { file, dtype, rounds = row.rounds ?? 15 }) {
  return withSides(async (start) => {
    const ours = await start({ ...ourSide({ ...row, file, dtype: row.accuracy && dtype }), hasFloor: true });
    const job = { ...row, file, ourKernels: ours.kernels };
    const sides = [ours];
    for (const variant of PEERS[row.peer ?? 'torch'](job)) sides.push(await start(variant));

    const runningTwin = sides.find((side) => side.isTwin);
    if (row.accuracy) {
      const reference = await float32Reference(job, runningTwin);
      for (const side of sides) side.accuracy = row.accuracy(side.isTwin ? reference : await side.outputs(), reference);
    } else expectAgreement(row.name, ours.check, runningTwin.check);

    const results = await takeTurns(sides, rounds, Math.min(row.warmUps ?? 3, rounds - 1));
    const timed = sides.map((side, at) => ({ ...side, ms: quartiles(results[at].map(({ ms }) => ms)) }));
    const [mine, ...theirs] = timed.map(({ ms }) => ms[1]);
    return {
      ...row,
      rounds,
      sides: timed,
      ratio: mine / Math.min(...theirs),
      heapGrowth: results[0].at(-1).heapGrowth,
    };
  });
}
