import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Rng } from '@vtg/core';
import { readRecords, writeRecords } from '../json-lines.mjs';
import { RUNS } from './runs.mjs';

/** A data set that trains on four fifths of another's training videos, and is asked about the rest. */
export function withHeldOut({ name, train, ...rest }) {
  const records = readRecords(train.train);
  const videos = new Rng(0).shuffled([...new Set(records.map(({ vid }) => vid))]);
  const heldOut = new Set(videos.slice(0, Math.round(videos.length / 5)));
  const folder = join(RUNS, `${name}-held-out`);
  mkdirSync(folder, { recursive: true });
  const write = (file, held) => {
    const path = join(folder, file);
    writeRecords(
      path,
      records.filter(({ vid }) => heldOut.has(vid) === held),
    );
    return path;
  };
  return {
    ...rest,
    name: `${name}-held-out`,
    train: { ...train, train: write('train.jsonl', false) },
    queries: { 'held-out': write('held-out.jsonl', true) },
  };
}
