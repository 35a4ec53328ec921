// The accuracy of createFinder on QVHighlights-captions val, at 150 s and at two hours. See docs/results.md.
//   VTG_DATA=... pnpm bench:find [--model RUN]
import { parseArgs } from 'node:util';
import { auroc, compareSystems, evaluate } from '@vtg/metrics';
import { createFinder } from '@vtg/pipeline';
import {
  concatenated,
  inRuns,
  joined,
  mismatched,
  part,
  readQueries,
  store,
  TWO_HOURS,
  toIndex,
} from './find/captioned.mjs';

const { model } = parseArgs({ options: { model: { type: 'string' } } }).values;
const finder = await createFinder({ model, frames: false, threads: 1 });
const val = readQueries('highlight_val_release.jsonl');
const percent = (share) => (100 * share).toFixed(1);

async function ask(features, queries, top = 1) {
  const video = await finder.open(toIndex(features));
  const answers = [];
  for (const { id, query } of queries) answers.push({ id, moments: await video.find(query, { top, minScore: 0 }) });
  video.dispose();
  return answers;
}

async function askEach(queries, change = (features) => features) {
  const answers = [];
  for (const query of queries)
    answers.push(...(await ask(change(await store.read(query.video, query.duration)), [query], 10)));
  return answers;
}

function printScores(label, truth, answers) {
  const { brief, intervals } = evaluate(truth, answers, { protocol: 'moment-detr' });
  const keys = ['MR-full-R1@0.5', 'MR-full-R1@0.7', 'MR-full-mAP'];
  console.log(label, JSON.stringify(keys.map((key) => [key, brief[key], intervals[key]])));
}

function printRejection(label, present, absent, seconds) {
  const [found, missing] = [present, absent].map((answers) => answers.map(({ moments }) => moments[0].score));
  const cases = [
    ...found.map((confidence) => ({ present: true, confidence })),
    ...missing.map((confidence) => ({ present: false, confidence })),
  ];
  const answered = (scores) =>
    percent(scores.filter((score) => score >= finder.minScore(seconds)).length / scores.length);
  console.log(
    `${label}: AUROC ${auroc(cases).toFixed(3)}; answered when present ${answered(found)}%, when absent ${answered(missing)}%`,
  );
}

const blind = (features) => ({ ...features, values: new Float32Array(features.values.length) });

const short = await askEach(val);
printScores('150 s', val, short);
if (!model) printScores('150 s, video-blind', val, await askEach(val, blind));
printRejection('150 s', short, await askEach(readQueries('absent-val.jsonl')), 150);

// A trained model is asked about every window, so it gets the first eight long videos alone.
const runs = inRuns(val, TWO_HOURS);
const [truth, present, absent, unseen] = [[], [], [], []];
for (const [at, strangers] of mismatched(runs)
  .slice(0, model ? 8 : undefined)
  .entries()) {
  const { features, queries } = await joined(runs[at]);
  truth.push(...queries);
  present.push(...(await ask(features, queries)));
  if (model) continue;
  absent.push(...(await ask(features, strangers)));
  unseen.push(...(await ask(blind(features), queries)));
}
printScores(`Two hours, ${truth.length} queries`, truth, present);
if (!model) {
  printScores('Two hours, video-blind', truth, unseen);
  printRejection('Two hours', present, absent, 7200);
}

// The same moments at three places of a ten-minute video, which is turned like a wheel to put them there. With windows of
// 75 steps, 297 steps have a window's edge at every 37th.
const STEPS = 297;
const PLACES = {
  'between seams': (length) => 130 - (length >> 1),
  'across a seam': (length) => 148 - (length >> 1),
  'at the very end': (length) => STEPS - length,
};
const single = val.filter(({ spans }) => spans.length === 1).slice(0, model ? 400 : undefined);
const systems = Object.keys(PLACES).map((name) => ({ name, runs: [[]] }));
for (const [at, query] of single.entries()) {
  const { features } = await joined([0, 1, 2, 3, 4].map((other) => single[(at + 50 * other) % single.length]));
  const [first, end] = [query.spans[0].start, query.spans[0].end].map((seconds) => seconds / store.step);
  for (const {
    name,
    runs: [answers],
  } of systems) {
    const shift = PLACES[name](end - first) - first;
    const cut = (STEPS - shift) % STEPS;
    const [{ moments }] = await ask(concatenated([part(features, cut, STEPS), part(features, 0, cut)]), [query]);
    // An answer outside the query's own video may get negative times. It counts as malformed, and is scored as written.
    const back = (seconds) => seconds - shift * store.step;
    answers.push({
      id: query.id,
      moments: moments.map(({ start, end, score }) => ({ start: back(start), end: back(end), score })),
    });
  }
}
console.log(
  `By place, ${single.length} queries:`,
  JSON.stringify(compareSystems(single, systems, { protocol: 'moment-detr' })),
);
await finder.dispose();
