// How indexing and queries scale. Run it on an idle machine. See docs/performance.md.
//   VTG_DATA=... pnpm bench:find-speed [--clip MODEL] [--rounds 3]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import { CLIPVisionModelWithProjection, Tensor } from '@huggingface/transformers';
import { createFinder } from '@vtg/pipeline';

const { clip, rounds, one } = parseArgs({
  options: {
    clip: { type: 'string', default: 'Xenova/clip-vit-base-patch32' },
    rounds: { type: 'string', default: '3' },
    one: { type: 'string' },
  },
}).values;
const [THREADS, SIZE, BATCH] = [2, 224, 8];
const SOURCE = join(process.env.VTG_DATA, 'videos/car-detection.mp4');
const scratch = mkdtempSync(join(tmpdir(), 'vtg-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true }));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** In a process of its own, for its peak memory. The encoder is warm, and the file is not cached. */
async function indexOnce(file) {
  const finder = await createFinder({ clip, threads: THREADS });
  await finder.index(readFileSync(SOURCE));
  const delay = monitorEventLoopDelay();
  delay.enable();
  const ms = await timed(() => finder.index(file));
  return { ms, peakMb: Math.round(process.resourceUsage().maxRSS / 1e3), longestPauseMs: Math.round(delay.max / 1e6) };
}

/** The source, repeated. The title makes its bytes new to the cache. */
function looped(times) {
  const file = join(scratch, `${times}.mp4`);
  execFileSync('ffmpeg', [
    '-v',
    'error',
    '-y',
    '-stream_loop',
    `${times - 1}`,
    '-i',
    SOURCE,
    '-c',
    'copy',
    '-metadata',
    `title=${Date.now()}`,
    file,
  ]);
  return file;
}

async function compareIndexing() {
  const session_options = { intraOpNumThreads: THREADS };
  const tower = await CLIPVisionModelWithProjection.from_pretrained(clip, { dtype: 'fp32', session_options });
  const pixel_values = new Tensor('float32', new Float32Array(BATCH * 3 * SIZE * SIZE).fill(0.5), [
    BATCH,
    3,
    SIZE,
    SIZE,
  ]);
  await tower({ pixel_values });
  const ours = (times) =>
    JSON.parse(execFileSync(process.execPath, [import.meta.filename, '--clip', clip, '--one', looped(times)]));
  const rows = [];
  for (let round = 0; round < rounds; round++) {
    const [short, long] = [ours(1), ours(10)];
    const filter = `fps=1,scale=-2:${SIZE}:flags=bicubic,crop=${SIZE}:${SIZE},format=rgb24`;
    const args = ['-v', 'error', '-i', join(scratch, '10.mp4'), '-vf', filter, '-f', 'rawvideo', '-'];
    let frames;
    const ffmpeg = await timed(() => {
      frames = execFileSync('ffmpeg', args, { maxBuffer: 2 ** 30 }).length / (3 * SIZE * SIZE);
    });
    const batches = Math.round(frames / BATCH);
    const batched = await timed(async () => {
      for (let at = 0; at < batches; at++) await tower({ pixel_values });
    });
    rows.push({ short, long, frames, ffmpeg, encoder: (batched * frames) / (batches * BATCH) });
    console.log(JSON.stringify(rows.at(-1)));
  }
  console.log(
    'Ten times the length, times the time:',
    median(rows.map(({ short, long }) => long.ms / short.ms)).toFixed(2),
  );
  console.log(
    'Against ffmpeg and the encoder alone:',
    median(rows.map(({ long, ffmpeg, encoder }) => long.ms / (ffmpeg + encoder))).toFixed(2),
  );
}

/** Every query is new to the finder, so each is encoded. */
async function timeQueries() {
  const { joined, readQueries, TWO_HOURS, toIndex } = await import('./find/captioned.mjs');
  const val = readQueries('highlight_val_release.jsonl');
  const finder = await createFinder({ clip, threads: THREADS });
  const words = await finder.open(toIndex((await joined(val.slice(0, TWO_HOURS))).features));
  const videos = { words, 'frames and words': await finder.open(await twoHoursOfBoth(finder)) };
  for (const [name, video] of Object.entries(videos)) {
    const times = [];
    for (const { query } of val.splice(0, 100)) times.push(await timed(() => video.find(query)));
    console.log(
      `A query on ${video.duration} s of ${name}: median ${median(times).toFixed(1)} ms, at most ${Math.max(...times).toFixed(1)}`,
    );
  }
}

/** The source's index with one cue, repeated to two hours. */
async function twoHoursOfBoth(finder) {
  const { decodeSafetensors, encodeSafetensors } = await import('@vtg/core');
  const video = await finder.index(SOURCE, { cues: [{ start: 0, end: 9, text: 'A car drives past.' }] });
  const { arrays, metadata } = decodeSafetensors(video.toBytes());
  const repeated = ({ shape: [, dim], values }) => ({
    shape: [7200, dim],
    values: new Float32Array(7200 * dim).map((_, at) => values[at % values.length]),
  });
  const about = JSON.stringify({ ...JSON.parse(metadata['vtg.index']), duration: 7200 });
  return encodeSafetensors({ frames: repeated(arrays.frames), words: repeated(arrays.words) }, { 'vtg.index': about });
}

if (one) console.log(JSON.stringify(await indexOnce(one)));
else {
  await compareIndexing();
  await timeQueries();
}
