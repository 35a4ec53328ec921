import * as tf from '@tensorflow/tfjs';
import type { RankRows } from '../ops/placement.js';
import { disposeAll, tidy } from '../ops/tidy.js';
import type { Ranks } from '../ranks/ranks.js';
import { activateShare, rowsOfRank } from '../ranks/share.js';
import type { PlannedBatch } from './contracts.js';
import { LoggedFigures } from './logged-figures.js';
import {
  addGradients,
  applyChecked,
  differentiate,
  expectGradients,
  type Gradients,
  type Outcome,
  readLosses,
  type Update,
} from './update.js';

type Numbers = Record<string, number>;

/** A shared loss may differ from that of one process by this share, from rounding alone. */
const TOLERANCE = 1e-4;

/** Numbers that one rank found on some rows. */
interface Weighed {
  readonly numbers: Numbers;
  readonly rows: number;
}

/** The mean under each name, over the rows of the ranks that have it. */
function meansOverRows(parts: readonly Weighed[]): Numbers {
  const names = new Set(parts.flatMap(({ numbers }) => Object.keys(numbers)));
  const meanOf = (name: string): number => {
    const found = parts.filter(({ numbers }) => name in numbers);
    const total = found.reduce((sum, { rows }) => sum + rows, 0);
    return found.reduce((sum, { numbers, rows }) => sum + (numbers[name] * rows) / total, 0);
  };
  return Object.fromEntries([...names].map((name) => [name, meanOf(name)]));
}

/** The mean under each name, over all rows. A term that a rank's loss lacks is 0 there, as its gradient is. */
function lossesOverRows(parts: readonly Weighed[]): Numbers {
  const zeros = Object.fromEntries(parts.flatMap(({ numbers }) => Object.keys(numbers)).map((name) => [name, 0]));
  return meansOverRows(parts.map(({ numbers, rows }) => ({ numbers: { ...zeros, ...numbers }, rows })));
}

/** The losses of a whole batch, as one process finds them. */
async function lossesAlone<B>({ model, batches, context }: Update<B>, at: number): Promise<Numbers> {
  const batch = await batches[at].load();
  try {
    const prepared = await model.prepare?.(batch, context(at));
    const terms = tidy(() => model.loss(batch, prepared, context(at)));
    return await readLosses(terms, batches[at]).finally(() => disposeAll(terms));
  } finally {
    disposeAll(batch);
  }
}

/** Makes the updates of one rank among several. Each differentiates its rows of every batch, and all apply the sum. */
export class SharedUpdates {
  /** Every gradient, and then for each parameter the number of ranks that gave it one. */
  private flat?: Float32Array;
  private hasCompared = false;

  constructor(
    private readonly ranks: Ranks,
    private readonly warn: (message: string) => void,
  ) {}

  /** As `runUpdate`. */
  async run<B>(update: Update<B>, apply: (sums: Gradients, norm: number) => void): Promise<Outcome> {
    using logged = new LoggedFigures();
    const own: Gradients = {};
    let sums: Gradients = {};
    try {
      const ofBatches: Weighed[] = [];
      for (const at of update.batches.keys()) ofBatches.push(await this.addBatch(update, at, own, logged));
      const figures = { numbers: await logged.means(), rows: ofBatches.reduce((sum, { rows }) => sum + rows, 0) };
      const reports = this.ranks.gather('losses', { ofBatches, figures });
      const byBatch = update.batches.map((_, at) => reports.map((report) => report.ofBatches[at]));
      const losses = byBatch.map(lossesOverRows);
      const shared = byBatch.findIndex((parts) => parts.filter(({ rows }) => rows > 0).length > 1);
      if (shared >= 0 && !this.hasCompared) this.compare(losses[shared], await lossesAlone(update, shared));
      // This is the last meeting of the update, so a stop that comes later finds the step whole on every rank.
      sums = expectGradients(await this.sumOverRanks(own, update.parameters));
      return await applyChecked(update, sums, losses, meansOverRows(reports.map(({ figures }) => figures)), apply);
    } finally {
      disposeAll([own, sums]);
    }
  }

  private rowsOf<B>({ rowGroups }: PlannedBatch<B>): RankRows {
    if (rowGroups) return rowsOfRank(rowGroups, this.ranks);
    throw new TypeError('train: on several ranks, each batch needs rowGroups, and a load that takes the rows.');
  }

  /** Adds the gradient of this rank's rows to `sums`, and gives their losses. */
  private async addBatch<B>(update: Update<B>, at: number, sums: Gradients, logged: LoggedFigures): Promise<Weighed> {
    const { ranks } = this;
    const rows = this.rowsOf(update.batches[at]);
    if (rows.count === 0) {
      ranks.sitOutBatch();
      return { numbers: {}, rows: 0 };
    }
    using _ = activateShare({ ranks, rows });
    const { gradients, terms } = await differentiate(update, at, logged, rows);
    addGradients(sums, gradients);
    const numbers = await readLosses(terms, update.batches[at]).finally(() => disposeAll(terms));
    ranks.endBatch();
    return { numbers, rows: rows.count };
  }

  /** A parameter that no rank has a gradient for gets none, so that the optimiser leaves it alone. */
  private async sumOverRanks(own: Gradients, parameters: Gradients): Promise<Gradients> {
    const starts = [0];
    const entries = Object.entries(parameters);
    for (const [at, [, { size }]] of entries.entries()) starts.push(starts[at] + size);
    const flags = starts[entries.length];
    this.flat ??= new Float32Array(flags + entries.length);
    const { flat } = this;
    const read = await Promise.all(entries.map(([path]) => own[path]?.data()));
    for (const [at, values] of read.entries()) {
      if (values) flat.set(values, starts[at]);
      else flat.fill(0, starts[at], starts[at + 1]);
      flat[flags + at] = values ? 1 : 0;
    }
    this.ranks.sum('gradients', flat);
    const sums: Gradients = {};
    for (const [at, [path, { shape }]] of entries.entries())
      if (flat[flags + at] > 0) sums[path] = tf.tensor(flat.subarray(starts[at], starts[at + 1]), shape);
    return sums;
  }

  private compare(shared: Numbers, alone: Numbers): void {
    this.hasCompared = true;
    const differing = Object.keys({ ...alone, ...shared }).filter(
      (name) => !(Math.abs(shared[name] - alone[name]) <= TOLERANCE * Math.max(Math.abs(alone[name]), 0.01)),
    );
    if (differing.length === 0) return;
    const listed = differing.map(
      (name) => `${name} is ${shared[name]?.toPrecision(5)}, not ${alone[name]?.toPrecision(5)}`,
    );
    this.warn(
      `On ${this.ranks.size} ranks, the first batch has other losses than in one process: ${listed.join('; ')}. A loss that is no mean over the rows needs wholeMean or wholeBatch, and a random draw for each row needs drawRows. See the guide "Several machines".`,
    );
  }
}
