// A split's reels as an embedded library, against an exhaustive search and against chance.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Rng } from '@vtg/core';
import { openLibrary } from '@vtg/library';
import { iou } from '@vtg/metrics';
import { createFinder } from '@vtg/pipeline';
import { byVideo, readQueries } from '../find/data.mjs';
import { clip, readReels } from './reels.mjs';

const OPTIONS = { top: 1, minScore: 0, queryLanguage: 'en' };
const RESAMPLES = 2000;

const percentOf = (items, holds) => (100 * items.filter(holds).length) / items.length;
const isRight = ({ video, spans }, moment) => moment.video === video && spans.some((span) => iou(span, moment) >= 0.5);

/** The share of queries that are answered rightly, with its 95% interval from a bootstrap over the reels. */
function printRight(label, queries, answers) {
  const reels = byVideo(queries.map((query, at) => ({ video: query.video, isRight: isRight(query, answers[at]) })));
  const scoreOf = (some) => percentOf(some.flat(), (one) => one.isRight);
  const rng = new Rng(0);
  const resample = () => scoreOf(reels.map(() => reels[rng.integer(0, reels.length - 1)]));
  const scores = Array.from({ length: RESAMPLES }, resample).sort((a, b) => a - b);
  const [low, high] = [0.025, 0.975].map((share) => scores[share * RESAMPLES].toFixed(1));
  console.log(`${label}: right video and an IoU of 0.5, first: ${scoreOf(reels).toFixed(1)} [${low}, ${high}]`);
}

async function inTurn(queries, ask) {
  const answers = [];
  for (const { query } of queries) answers.push(await ask(query));
  return answers;
}

export async function measureReels(split) {
  const { queries, reels } = await readReels(split);
  const db = mkdtempSync(join(tmpdir(), 'vtg-library-'));
  const [library, finder] = await Promise.all([openLibrary({ db, clip }), createFinder({ clip })]);
  for (const { id, vectors } of reels) await library.add(vectors, { id });
  const indexes = await Promise.all(reels.map(({ vectors }) => finder.open(vectors)));

  const askLibrary = async (query) => (await library.find(query, OPTIONS))[0];
  async function askEach(query) {
    const found = await Promise.all(indexes.map((index) => index.find(query, OPTIONS)));
    return found.map(([moment], at) => ({ video: reels[at].id, ...moment })).sort((a, b) => b.score - a.score)[0];
  }
  const [ours, exhaustive] = [await inTurn(queries, askLibrary), await inTurn(queries, askEach)];
  console.log(`${reels.length} reels, ${queries.length} queries`);
  printRight('Library', queries, ours);
  printRight('Exhaustive', queries, exhaustive);
  printRight('Library, shuffled queries', queries, new Rng(0).shuffled(ours));
  const agrees = (moment, at) => ['video', 'start', 'end', 'score'].every((key) => moment[key] === exhaustive[at][key]);
  console.log(`The very moment and score of the exhaustive search: ${percentOf(ours, agrees).toFixed(1)}%`);

  const others = readQueries(`reels/${split === 'test' ? 'val' : 'test'}.jsonl`);
  const absent = await inTurn(others, askLibrary);
  const thresholds = { "the library's": (await library.search('a')).minScore, "one reel's": finder.minScore(150) };
  for (const [name, minScore] of Object.entries(thresholds)) {
    const [present, other] = [ours, absent].map((some) => percentOf(some, ({ score }) => score >= minScore).toFixed(1));
    console.log(
      `At ${name} threshold, ${minScore.toFixed(2)}: answered ${present}% when present, and ${other}% of ${others.length} queries of other reels`,
    );
  }
  await library.close();
  rmSync(db, { recursive: true });
}
