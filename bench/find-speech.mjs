// The accuracy of createFinder on speech: a talk from its sound alone, and the talk and the reels as one video, in which
// neither may drown the other. See docs/results.md.
//   VTG_DATA=... pnpm bench:find-speech [--only talk,reels,settings] [--speech MODEL]
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Rng } from '@vtg/core';
import { iou } from '@vtg/metrics';
import { createFinder } from '@vtg/pipeline';
import { RUNS } from './accuracy/runs.mjs';
import { cachedEncoder } from './find/cached-encoder.mjs';
import { byVideo, dataFile, MINILM, readQueries, SIGLIP } from './find/data.mjs';
import { answered, ask, printScores } from './find/report.mjs';
import { compareGroupings } from './find/talks.mjs';

const { only, speech } = parseArgs({
  options: { only: { type: 'string', default: 'talk,reels' }, speech: { type: 'string' } },
}).values;

const TALK = dataFile('speech/lecture.opus');
const FOLDER = join(RUNS, 'find/speech');
const [clip, text] = [await cachedEncoder(SIGLIP, 'frames'), await cachedEncoder(MINILM, 'speech')];
const finder = await createFinder({ clip, text, speech });
const talkQueries = readQueries('speech/queries.jsonl');
const [present, absent] = [true, false].map((has) => talkQueries.filter(({ spans }) => spans.length > 0 === has));
const reelQueries = readQueries('reels/test.jsonl');
const reelPath = (video) => dataFile(`reels/videos/${video}.mp4`);

/** Makes a video once, from inputs of which the first has the picture and the second the sound. */
function muxed(name, inputs) {
  const [path, partial] = [name, `partial-${name}`].map((file) => join(FOLDER, file));
  if (existsSync(path)) return path;
  mkdirSync(FOLDER, { recursive: true });
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...inputs, '-map', '0:v', '-map', '1:a', '-c', 'copy', partial]);
  renameSync(partial, path);
  return path;
}

/** A query is found if its best moment reaches the default threshold, and overlaps a true span by so much. */
async function scoreTalk(label, source, queries = present) {
  const answers = await ask(finder, await finder.index(source), [...queries, ...absent]);
  const found = (least) =>
    queries.filter(({ spans }, at) => {
      const [{ moments, minScore }, [best]] = [answers[at], answers[at].moments];
      return moments.length > 0 && best.score >= minScore && spans.some((span) => iou(span, best) >= least);
    }).length;
  const wrong = Math.round((answered(answers.slice(queries.length)) * absent.length) / 100);
  console.log(
    `${label}: of ${queries.length} present, found at an IoU of 0.3: ${found(0.3)}; 0.5: ${found(0.5)}. Of ${absent.length} absent, answered: ${wrong}`,
  );
}

async function talk() {
  await scoreTalk('The true transcript', dataFile('speech/reference.srt'));
  await scoreTalk('The sound alone', TALK);
  const sentences = new Rng(0).shuffled(present.map(({ query }) => query));
  const shuffled = present.map((one, at) => ({ ...one, query: sentences[at] }));
  await scoreTalk('The sound alone, shuffled', TALK, shuffled);
}

async function reels() {
  const [silent, spoken] = [[], []];
  const talkSeconds = present[0].duration;
  let offset = 0;
  for (const own of byVideo(reelQueries)) {
    const [{ video, duration }] = own;
    // Each reel has the next piece of the talk.
    if (offset + duration > talkSeconds) offset = 0;
    const sound = ['-ss', `${offset}`, '-t', `${duration}`, '-i', TALK];
    offset += duration;
    silent.push(...(await ask(finder, await finder.index(reelPath(video)), own)));
    spoken.push(
      ...(await ask(finder, await finder.index(muxed(`${video}.mp4`, ['-i', reelPath(video), ...sound])), own)),
    );
  }
  printScores('Silent reels', reelQueries, silent);
  printScores('Reels with the talk', reelQueries, spoken);
  const [[{ video }]] = byVideo(reelQueries);
  const looped = ['-stream_loop', '-1', '-i', reelPath(video), '-i', TALK, '-t', `${talkSeconds}`];
  await scoreTalk('The talk with a reel as its picture', muxed('talk.mp4', looped));
}

const PARTS = { talk, reels, settings: () => compareGroupings(finder) };
for (const part of only.split(',')) await PARTS[part]();
await finder.dispose();
