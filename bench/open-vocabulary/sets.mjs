// Writes the open-vocabulary query sets and their controls. See docs/open-vocabulary.md.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAnnotations, unseenWords } from '@vtg/metrics';
import seedrandom from 'seedrandom';
import { readRecords, writeRecords } from '../json-lines.mjs';
import { rewrite } from './rewrite.mjs';

const SEED = 'shuffled queries';

/** Checked annotations, with every field as it is written. */
function readQueries(path) {
  parseAnnotations(readFileSync(path, 'utf8'), { source: path });
  return readRecords(path);
}

function readParaphrases(path) {
  const records = readRecords(path, (record) => {
    const isList = Array.isArray(record?.paraphrases) && record.paraphrases.every((one) => typeof one === 'string');
    if (!isList || record.qid === undefined) throw new Error('expected "qid" and a list of "paraphrases".');
  });
  return new Map(records.map(({ qid, paraphrases }) => [String(qid), paraphrases.filter((one) => one.trim())]));
}

/** A seeded permutation that gives each record the index of one from another video. */
function shuffleAcross(records, path) {
  // QVHighlights cuts several clips, named SOURCE_START_END, from one video.
  const videos = records.map(({ vid }) => String(vid).replace(/_[\d.]+_[\d.]+$/, ''));
  const random = seedrandom(SEED);
  const order = videos.map((_, i) => i);
  const swapWithOneOf = (i, others) => {
    const j = others[Math.floor(random() * others.length)];
    [order[i], order[j]] = [order[j], order[i]];
  };
  const indices = [...order];
  for (const i of indices) swapWithOneOf(i, indices.slice(i));
  for (const [i, video] of videos.entries()) {
    if (videos[order[i]] !== video) continue;
    const others = indices.filter((j) => videos[j] !== video && videos[order[j]] !== video);
    if (others.length === 0) throw new Error(`${path}: one video has most of the queries, so they cannot be shuffled.`);
    swapWithOneOf(i, others);
  }
  return order;
}

/** Some published paraphrases speak of the query, or ask a question, and do not describe the moment. */
const drifts = (paraphrase) => /\bquery\b|\?/i.test(paraphrase);

/** For each record, its first paraphrase with an unseen word, else its first, else its own sentence. Drifting ones come last. */
function choosePhrasings(records, paraphrases, training) {
  const unseen = new Set(unseenWords([...paraphrases.values()].flat(), training).map(({ word }) => word));
  const isNovel = (text) => unseenWords([text], []).some(({ word }) => unseen.has(word));
  const counts = { withUnseenWord: 0, withoutUnseenWord: 0, withoutParaphrase: 0 };
  const sentences = records.map(({ qid, query }) => {
    const choices = (paraphrases.get(String(qid)) ?? []).toSorted((a, b) => drifts(a) - drifts(b));
    const novel = choices.find(isNovel);
    counts[novel ? 'withUnseenWord' : choices.length > 0 ? 'withoutUnseenWord' : 'withoutParaphrase'] += 1;
    return novel ?? choices[0] ?? query;
  });
  return { sentences, counts };
}

/** Writes the set in other words, and the shuffled controls of both wordings. */
function writeFamily(outFolder, { name, wording, path, records, sentences }) {
  const order = shuffleAcross(records, path);
  const files = {
    [`${name}-${wording}`]: sentences,
    [`${name}-shuffled`]: order.map((i) => records[i].query),
    [`${name}-${wording}-shuffled`]: order.map((i) => sentences[i]),
  };
  for (const [file, queries] of Object.entries(files)) {
    const reworded = records.map((record, i) => ({ ...record, query: queries[i] }));
    writeRecords(join(outFolder, `${file}.jsonl`), reworded);
  }
}

/**
 * Writes the six files that docs/open-vocabulary.md lists.
 *
 * @param {string} dataFolder - Holds `charades/` and `qvhighlights/`.
 * @param {string} outFolder - Made if it is missing.
 * @returns {{ withUnseenWord: number, withoutUnseenWord: number, withoutParaphrase: number }} QVHighlights' queries by
 * the paraphrase that they got. Those without one keep their sentence.
 */
export function writeQuerySets(dataFolder, outFolder) {
  const read = (name) => ({ path: join(dataFolder, name), records: readQueries(join(dataFolder, name)) });
  const charades = read('charades/test-ood.jsonl');
  const highlights = read('qvhighlights/highlight_val_release.jsonl');
  const training = read('qvhighlights/highlight_test_with_gt.jsonl').records.map(({ query }) => query);
  const paraphrases = readParaphrases(join(dataFolder, 'qvhighlights/paraphrases-val.jsonl'));
  const { sentences, counts } = choosePhrasings(highlights.records, paraphrases, training);
  const rewritten = charades.records.map(({ query }) => rewrite(query));

  mkdirSync(outFolder, { recursive: true });
  writeFamily(outFolder, { name: 'charades', wording: 'rewritten', ...charades, sentences: rewritten });
  writeFamily(outFolder, { name: 'qvhighlights', wording: 'paraphrased', ...highlights, sentences });
  return counts;
}
