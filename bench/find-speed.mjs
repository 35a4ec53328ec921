// How indexing and queries scale, and what a whole search costs. Run it on an idle machine. See docs/performance.md.
//   VTG_DATA=... pnpm bench:find-speed [--rounds 5] [--only memory,slides,indexing,cached,queries] [--minutes 10]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createFinder } from '@vtg/pipeline';
import { FOOTAGE, movingFootage, slides } from './find/films.mjs';
import { readRecords } from './json-lines.mjs';
import { findPython } from './speed/python.mjs';

const {
  rounds,
  only,
  minutes: filmMinutes,
} = parseArgs({
  options: {
    rounds: { type: 'string', default: '5' },
    only: { type: 'string', default: 'memory,slides,indexing,cached,queries' },
    minutes: { type: 'string', default: '10' },
  },
}).values;
const [MODEL, QUERY] = ['google/siglip-base-patch16-224', 'a man is frying fish'];
const REEL = join(process.env.VTG_DATA, 'reels/videos/val-00.mp4');
const BIN = join(import.meta.dirname, '../packages/pipeline/bin/vtg.js');
const SAMPLE = join(import.meta.dirname, '../packages/pipeline/sample/sample.mp4');
const scratch = mkdtempSync(join(tmpdir(), 'vtg-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const cache = join(scratch, 'cache');
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Runs `vtg find` as a user would, and gives the process's peak memory in MB. */
function find(file, folder = cache) {
  const report = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
  const printed = execFileSync(process.execPath, ['--import', report, BIN, 'find', file, QUERY, '--cache', folder]);
  return Math.round((String(printed).trim().split('\n').at(-1) * 1024) / 1e6);
}

/** The reel's first minute, repeated. */
function repeated(times) {
  const [minute, file] = [join(scratch, 'minute.mp4'), join(scratch, `${times}.mp4`)];
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', REEL, '-t', '60', minute]);
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-stream_loop', `${times - 1}`, '-i', minute, '-c', 'copy', file]);
  return file;
}

/** An empty cache makes the first start convert the weights. ffmpeg is another process, and is not counted. */
function measureMemory() {
  const empty = join(scratch, 'empty-cache');
  console.log(`Peak memory at the first start, with conversion: ${find(SAMPLE, empty)} MB.`);
  const film = movingFootage(scratch, '720p', filmMinutes);
  console.log(`Peak memory at a later start, on ${filmMinutes} min of 720p: ${find(film, empty)} MB.`);
}

/** The time of `finder.index` with the model loaded, and that of the whole command. */
async function timeSlides() {
  const finder = await createFinder({ cache });
  await (await finder.index(SAMPLE)).find(QUERY);
  const ways = { 'finder.index': (file) => finder.index(file), 'vtg find': find };
  for (const kind of Object.keys(FOOTAGE)) {
    const files = [slides(scratch, kind, filmMinutes), movingFootage(scratch, kind, filmMinutes)];
    for (const [way, run] of Object.entries(ways)) {
      const times = [[], []];
      for (let round = 0; round < rounds; round++) {
        rmSync(join(cache, 'indexes-2'), { recursive: true, force: true });
        for (const [at, file] of files.entries()) times[at].push(await timed(() => run(file)));
      }
      const [still, moving] = times.map((each) => median(each) / 1e3);
      console.log(
        `${way}, ${filmMinutes} min, ${kind}: slides ${still.toFixed(2)} s, moving footage ${moving.toFixed(2)} s. Ratio ${(still / moving).toFixed(2)}.`,
      );
    }
  }
  await finder.dispose();
}

async function timeIndexing() {
  // This first run downloads, checks and converts the model.
  find(SAMPLE);
  for (const minutes of [1, 10]) {
    const file = repeated(minutes);
    let peak;
    const ms = await timed(() => {
      peak = find(file);
    });
    console.log(`Indexing ${minutes} min and asking once: ${(ms / 1e3).toFixed(1)} s, at a peak of ${peak} MB.`);
  }
}

async function timeCachedSearch() {
  const peer = [findPython(), [join(import.meta.dirname, 'torch/encoders.py'), MODEL, QUERY]];
  const file = repeated(10);
  const sides = [() => find(file), () => execFileSync(...peer)];
  const times = [[], []];
  for (let round = -1; round < rounds; round++) {
    for (const [side, run] of sides.entries()) {
      const ms = await timed(run);
      if (round >= 0) times[side].push(ms);
    }
  }
  const [ours, theirs] = times.map((each) => median(each) / 1e3);
  console.log(
    `The whole process on a cached index: ${ours.toFixed(2)} s. Transformers, to load the text tower and encode the query: ${theirs.toFixed(2)} s. Ratio ${(ours / theirs).toFixed(2)}.`,
  );
}

/** On two hours of words and of frames. The frames' encoder is SigLIP for queries, and repeats one vector for pictures. */
async function timeQueries() {
  const { openTextModel } = await import('@vtg/pipeline/node');
  const queries = readRecords(join(process.env.VTG_DATA, 'reels/val.jsonl')).map(({ query }) => query);
  const cues = Array.from({ length: 1800 }, (_, at) => ({ start: 4 * at, end: 4 * at + 4, text: queries[at % 200] }));
  const siglip = await openTextModel(MODEL, { cache });
  const vectors = (await siglip.encode(queries.slice(0, 4))).map(({ sentence }) => sentence);
  const clip = { ...siglip, encodeFrames: async (frames) => vectors.slice(0, frames.length) };
  const finder = await createFinder({ clip, cache });
  const videos = {
    words: await finder.index({ cues }),
    'frames and words': await finder.index(repeated(120), { cues }),
  };
  for (const [name, video] of Object.entries(videos)) {
    const times = [];
    for (const query of queries.splice(-100)) times.push(await timed(() => video.find(query)));
    console.log(
      `A query on two hours of ${name}: median ${median(times).toFixed(0)} ms, at most ${Math.max(...times).toFixed(0)}.`,
    );
  }
}

const PARTS = {
  memory: measureMemory,
  slides: timeSlides,
  indexing: timeIndexing,
  cached: timeCachedSearch,
  queries: timeQueries,
};
for (const part of only.split(',')) await PARTS[part]();
