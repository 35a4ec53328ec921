// Two workers against one, a core each, on ten reels with SigLIP. The control is two processes that share no database,
// each with half of the reels: it shows what this machine's cores allow.
import assert from 'node:assert/strict';
import { startPostgres } from '../../test/postgres.mjs';
import { onCore, vtg } from '../command.mjs';
import { dataFile } from '../find/data.mjs';

const REELS = Array.from({ length: 10 }, (_, at) => dataFile(`reels/videos/test-0${at}.mp4`));

/** Queues each share of the reels in a database of its own, and gives the seconds until all workers have ended. */
async function time(server, shares, workersEach) {
  const urls = [];
  for (const share of shares) {
    urls.push(await server.newDatabase());
    await vtg(['library', 'add', ...share], { db: urls.at(-1), queue: true });
  }
  const began = performance.now();
  const work = (db, core) => vtg(['library', 'work'], { db, threads: 1, 'until-empty': true }, onCore(core));
  const outputs = await Promise.all(urls.flatMap((db) => Array(workersEach).fill(db)).map(work));
  assert.equal(outputs.flatMap(({ output }) => output.trim().split('\n')).length, shares.flat().length);
  return (performance.now() - began) / 1000;
}

export async function timeWorkers() {
  const server = await startPostgres();
  try {
    const one = await time(server, [REELS], 1);
    console.log(`One worker: ${one.toFixed(1)} s`);
    const report = (label, seconds) =>
      console.log(`${label}: ${seconds.toFixed(1)} s, ${(one / seconds).toFixed(2)} times as fast`);
    report('Two workers', await time(server, [REELS], 2));
    report('Two processes that share nothing', await time(server, [REELS.slice(0, 5), REELS.slice(5)], 1));
  } finally {
    server.remove();
  }
}
