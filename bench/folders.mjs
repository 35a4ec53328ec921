// Shows that listing a folder, and finding each video's subtitles, take linear time. See docs/performance.md.
//   pnpm bench:folders [--videos 1000]
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { runnerImport } from 'vite';

const smaller = Number(parseArgs({ options: { videos: { type: 'string', default: '1000' } } }).values.videos);
const ROUNDS = 3;

/** These functions are not public, so they come from the source. */
async function load(name) {
  const source = (path) => join(import.meta.dirname, '../packages', path);
  const alias = { '@vtg/metrics': source('metrics/src/index.ts') };
  return (await runnerImport(source(`pipeline/src/video/node/${name}.ts`), { resolve: { alias } })).module;
}
const [{ listMedia }, { sidecarsOf }] = [await load('files'), await load('sidecars')];

async function processorMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function measure(videos) {
  const folder = mkdtempSync(join(tmpdir(), 'vtg-folders-'));
  try {
    for (let at = 0; at < videos; at++)
      for (const ending of ['mp4', 'en.srt']) writeFileSync(join(folder, `talk ${at}.${ending}`), '');
    let [files, found] = [[], 0];
    const listing = await processorMs(async () => {
      files = await listMedia(folder);
    });
    const finding = await processorMs(async () => {
      for (const file of files) found += (await sidecarsOf(file)).length;
    });
    if (files.length !== videos || found !== videos) throw new Error(`${files.length} videos and ${found} subtitles.`);
    return { listing, finding };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// The first round pays for compiling.
await measure(smaller);
for (const videos of [smaller, 10 * smaller]) {
  const rounds = [];
  while (rounds.length < ROUNDS) rounds.push(await measure(videos));
  const median = (name) =>
    rounds
      .map((round) => round[name])
      .sort((a, b) => a - b)
      [ROUNDS >> 1].toFixed(0);
  console.log(
    `${videos} videos: ${median('listing')} ms to list, ${median('finding')} ms to find their subtitles, in processor time`,
  );
}
