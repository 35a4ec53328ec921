// A large library of generated vectors, against an exhaustive search. The library and the exhaustive answers are kept.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defaultMinScore } from '@vtg/core';
import { openLibrary } from '@vtg/library';
import { startPostgres } from '../../test/postgres.mjs';
import { RUNS } from '../accuracy/runs.mjs';
import { bestMoments, timeExhaustive } from './exhaustive.mjs';
import { generator, groupOf, VIDEOS_AN_HOUR } from './generated.mjs';
import { clip } from './reels.mjs';

const SERVER_SETTINGS = { shared_buffers: '1GB', max_wal_size: '2GB' };
const OPTIONS = { top: 10, minScore: 0, queryLanguage: 'en' };
const TIMED_EXHAUSTIVE = 3;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const isSame = (a, b) => a?.video === b.video && a.start === b.start && a.end === b.end;

/** One video after another, so that the vector index grows from nothing, as a user's does. */
async function fill(library, video, count) {
  const { videos } = await library.status();
  const began = performance.now();
  for (let number = videos; number < count; number++) {
    await library.add(video(number).vectors, { id: `${number}`, metadata: { group: groupOf(number) } });
    if (number % 600 === 599)
      console.error(`${number + 1} videos, ${Math.round((performance.now() - began) / 1000)} s`);
  }
}

async function kept(path, make) {
  if (!existsSync(path)) writeFileSync(path, JSON.stringify(await make()));
  return JSON.parse(readFileSync(path, 'utf8'));
}

/** Gives the mean seconds of a search. */
async function report(label, library, sentences, truths, whereOf = () => undefined) {
  const times = [];
  let [first, inTen] = [0, 0];
  await library.find(sentences[0], OPTIONS);
  for (const [at, sentence] of sentences.entries()) {
    const began = performance.now();
    const moments = await library.find(sentence, { ...OPTIONS, where: whereOf(at) });
    times.push(performance.now() - began);
    first += isSame(moments[0], truths[at]);
    inTen += moments.some((moment) => isSame(moment, truths[at]));
  }
  const mean = times.reduce((sum, time) => sum + time) / times.length;
  const percent = (count) => `${((100 * count) / sentences.length).toFixed(1)}%`;
  console.log(
    `${label}, ${sentences.length} queries: the exhaustive top is first for ${percent(first)}, and in the first ten for ${percent(inTen)}; mean ${mean.toFixed(0)} ms, median ${median(times).toFixed(0)} ms`,
  );
  return mean / 1000;
}

/** How many queries get any moment with the default threshold. The recall is measured with none. */
function reportAnswered(label, truths, hours) {
  const threshold = defaultMinScore(3600 * hours, [clip.calibration]);
  const answered = truths.filter(({ score }) => score >= threshold).length;
  console.log(`${label}: the exhaustive top reaches the default threshold for ${answered} of ${truths.length} queries`);
}

/** @param options.timed - Also times an exhaustive search. */
export async function measureScale({ split, hours, onServer, timed, queries }) {
  if (!(hours * VIDEOS_AN_HOUR >= 100)) throw new Error('--hours must be 17 or more, so that each group has a video.');
  const folder = join(RUNS, 'library', `${split}-${hours}h`);
  mkdirSync(folder, { recursive: true });
  const { video, sentences: all } = await generator(split);
  const count = hours * VIDEOS_AN_HOUR;
  const label = `${hours} hours ${onServer ? 'on PostgreSQL' : 'embedded'}`;
  console.log(`A generated frame's mean cosine with its real one: ${video(0).likeness.toFixed(2)}`);

  const server = onServer
    ? await startPostgres({ folder: join(folder, 'postgres'), settings: SERVER_SETTINGS })
    : undefined;
  try {
    const db = server?.urlOf('postgres') ?? join(folder, 'embedded');
    const library = await openLibrary({ db, clip });
    await fill(library, video, count);
    const truths = await kept(join(folder, 'exhaustive.json'), () => bestMoments(video, count, all));
    const sentences = all.slice(0, queries);
    const [ofAll, ofGroup] = ['all', 'group'].map((key) => truths.map((truth) => truth[key]));
    reportAnswered(label, ofAll, hours);
    reportAnswered(`${label}, 1% kept`, ofGroup, hours / 100);
    const seconds = await report(label, library, sentences, ofAll);
    await report(`${label}, 1% kept`, library, sentences, ofGroup, (at) => ({ group: groupOf(at) }));
    await library.close();
    if (server) {
      const [{ places, bytes, searched }] = await server.query(
        db,
        `SELECT count(*) AS places, pg_database_size('postgres') AS bytes, pg_indexes_size('vtg.places') AS searched
         FROM vtg.places`,
      );
      const megabytes = (size) => `${(size / hours / 1e6).toFixed(2)} MB`;
      console.log(
        `An hour: ${Math.round(places / hours)} places, ${megabytes(bytes)}, of which the index ${megabytes(searched)}`,
      );
    }
    if (!timed) return;
    const answers = await timeExhaustive(video, count, sentences.slice(0, TIMED_EXHAUSTIVE));
    for (const [at, { best }] of answers.entries())
      assert.ok(isSame(best, ofAll[at]), 'The shortcut changed an answer.');
    const exhaustive = median(answers.map((answer) => answer.seconds));
    console.log(
      `Exhaustive, in memory: ${exhaustive.toFixed(2)} s. The library takes ${(seconds / exhaustive).toFixed(3)} of that.`,
    );
  } finally {
    server?.remove();
  }
}
