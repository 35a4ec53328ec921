import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Rng } from '@vtg/core';
import { sourceOfClip } from '@vtg/metrics';
import { vtg } from '../command.mjs';
import { readRecords, writeRecords } from '../json-lines.mjs';
import { writeQuerySets } from '../open-vocabulary/sets.mjs';

const { VTG_DATA } = process.env;
if (!VTG_DATA) throw new Error('Set VTG_DATA to the folder of data sets; see docs/data.md.');

export const RUNS = join(import.meta.dirname, '../../runs');
export const MINILM = 'Xenova/all-MiniLM-L6-v2';

/** The files that `writeQuerySets` makes for one data set, by their names within it. */
function writtenSets(dataSet, wording) {
  const folder = join(RUNS, 'queries');
  writeQuerySets(VTG_DATA, folder);
  const names = ['shuffled', wording, `${wording}-shuffled`];
  return Object.fromEntries(names.map((name) => [name, join(folder, `${dataSet}-${name}.jsonl`)]));
}

// A data set has the flags of `vtg train` and `vtg predict`, and the query files that a run may be asked.

export function charades() {
  const file = (name) => join(VTG_DATA, 'charades', name);
  const features = file('features');
  return {
    name: 'charades',
    train: { train: file('train.jsonl'), val: file('val.jsonl'), features, text: file('glove.txt') },
    predict: { features },
    queries: {
      'test-iid': file('test-iid.jsonl'),
      'test-ood': file('test-ood.jsonl'),
      ...writtenSets('charades', 'rewritten'),
    },
  };
}

/** It first turns the captions into features, unless that is done. */
export async function qvhighlights() {
  const file = (name) => join(VTG_DATA, 'qvhighlights', name);
  const features = join(RUNS, 'qvhighlights/features');
  const captions = [file('captions-test.jsonl.gz'), file('captions-val.jsonl.gz')];
  await vtg(['extract', ...captions], { text: MINILM, step: 2, out: features });
  return {
    name: 'qvhighlights',
    train: { train: file('highlight_test_with_gt.jsonl'), features, text: MINILM },
    predict: { features, format: 'qvhighlights' },
    queries: { val: file('highlight_val_release.jsonl'), ...writtenSets('qvhighlights', 'paraphrased') },
  };
}

/** A data set that trains on four fifths of another's source videos, and is asked about the rest. */
export function withHeldOut({ name, train, predict }) {
  const records = readRecords(train.train);
  const sourceOf = ({ vid }) => sourceOfClip(vid) ?? vid;
  const sources = new Rng(0).shuffled([...new Set(records.map(sourceOf))]);
  const heldOut = new Set(sources.slice(0, Math.round(sources.length / 5)));
  const folder = join(RUNS, `${name}-held-out`);
  mkdirSync(folder, { recursive: true });
  const write = (file, held) => {
    const path = join(folder, file);
    const chosen = records.filter((record) => heldOut.has(sourceOf(record)) === held);
    writeRecords(path, chosen);
    return path;
  };
  const val = write('held-out.jsonl', true);
  return {
    name: `${name}-held-out`,
    train: { ...train, train: write('train.jsonl', false), val },
    predict,
    queries: { 'held-out': val },
  };
}
