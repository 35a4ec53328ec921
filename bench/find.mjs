// The accuracy of createFinder on QVHighlights-captions val, at 150 s and at two hours. See docs/results.md.
//   VTG_DATA=... pnpm bench:find [--model RUN] [--text MODEL] [--first QUERIES] [--dtype TYPE]
import { parseArgs } from 'node:util';
import { compareSystems } from '@vtg/metrics';
import { createFinder } from '@vtg/pipeline';
import { cachedEncoder } from './find/cached-encoder.mjs';
import { inRuns, joined, mismatched, readCaptions, TWO_HOURS, toTranscript } from './find/captions.mjs';
import { MINILM, readQueries, STEP } from './find/data.mjs';
import { ask, printRejection, printScores } from './find/report.mjs';

const options = {
  model: { type: 'string' },
  text: { type: 'string', default: MINILM },
  first: { type: 'string' },
  dtype: { type: 'string' },
};
const { model, text, first, dtype } = parseArgs({ options }).values;
const protocol = 'moment-detr';

const encoder = await cachedEncoder(text, 'qvhighlights-val', dtype);
const finder = await createFinder({
  model,
  frames: false,
  threads: 1,
  text: model ? { ...encoder, encode: encoder.encodeTokens } : encoder,
});
const captionsOf = readCaptions('val');
const val = readQueries('qvhighlights/highlight_val_release.jsonl').slice(0, first && Number(first));

const askOf = async (captions, queries, top) => ask(finder, await finder.index(toTranscript(captions)), queries, top);
const blind = (captions) => captions.map(() => 'This is a video.');

async function askEach(queries, change = (captions) => captions) {
  const answers = [];
  for (const query of queries) answers.push(...(await askOf(change(captionsOf.get(query.video)), [query], 10)));
  return answers;
}

async function shortVideos() {
  const present = await askEach(val);
  printScores('150 s', val, present, protocol);
  if (!model) printScores('150 s, video-blind', val, await askEach(val, blind), protocol);
  // With --first, the same videos are asked each other's queries, so that no more captions are encoded.
  const absent = first
    ? mismatched(inRuns(val, 1)).flatMap((others, at) => others.map((query) => ({ ...query, video: val[at].video })))
    : readQueries('qvhighlights/absent-val.jsonl');
  printRejection('150 s', present, await askEach(absent));
}

/** A trained model is asked about every window, so it gets the first eight long videos alone. */
async function twoHours() {
  const runs = inRuns(val, TWO_HOURS);
  const strangers = mismatched(runs);
  const [truth, present, absent, unseen] = [[], [], [], []];
  for (const [at, run] of runs.slice(0, model ? 8 : undefined).entries()) {
    const { captions, queries } = joined(run, captionsOf);
    truth.push(...queries);
    present.push(...(await askOf(captions, queries)));
    if (model) continue;
    absent.push(...(await askOf(captions, strangers[at])));
    unseen.push(...(await askOf(blind(captions), queries)));
  }
  printScores('Two hours', truth, present, protocol);
  if (model) return;
  printScores('Two hours, video-blind', truth, unseen, protocol);
  printRejection('Two hours', present, absent);
}

// With windows of 75 steps, 297 steps have a window's edge at every 37th.
const STEPS = 297;
const PLACES = {
  'between seams': (length) => 130 - (length >> 1),
  'across a seam': (length) => 148 - (length >> 1),
  'at the very end': (length) => STEPS - length,
};

/** The same moments at three places of a ten-minute video, which is turned like a wheel to put them there. */
async function places() {
  const single = val.filter(({ spans }) => spans.length === 1).slice(0, model ? 400 : undefined);
  const systems = Object.keys(PLACES).map((name) => ({ name, runs: [[]] }));
  for (const [at, query] of single.entries()) {
    const { captions } = joined(
      [0, 1, 2, 3, 4].map((other) => single[(at + 50 * other) % single.length]),
      captionsOf,
    );
    const [start, end] = [query.spans[0].start / STEP, query.spans[0].end / STEP];
    for (const { name, runs } of systems) {
      const shift = PLACES[name](end - start) - start;
      const cut = (STEPS - shift) % STEPS;
      const [{ moments }] = await askOf([...captions.slice(cut, STEPS), ...captions.slice(0, cut)], [query]);
      // An answer outside the query's own video may get negative times. It counts as malformed, and is scored as written.
      const back = (seconds) => seconds - shift * STEP;
      const turned = moments.map((moment) => ({ ...moment, start: back(moment.start), end: back(moment.end) }));
      runs[0].push({ id: query.id, moments: turned });
    }
  }
  console.log(`By place, ${single.length} queries:`, JSON.stringify(compareSystems(single, systems, { protocol })));
}

await shortVideos();
if (!first) {
  await twoHours();
  await places();
}
await finder.dispose();
