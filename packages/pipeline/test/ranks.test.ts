import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { rowsOfRank } from '../../core/src/ranks/share.js';
import { toBytes } from '../../models/test/memory-files.js';
import { tinyFiles } from '../../models/test/tiny-decoders.js';
import { bindingAdvice, threadsOf } from '../src/node/host-cores.js';
import { sharedMemory } from './ranks/thread-group.mjs';

const workers = [0, 1, 2].map(() => new Worker(join(import.meta.dirname, 'ranks/worker.mjs')));
afterAll(() => Promise.all(workers.map((worker) => worker.terminate())));

/** Trains a job on so many ranks, and gives each one's outcome. `ofRanks` changes the job for single ranks. */
function onRanks(size, job, ofRanks = {}) {
  const memory = sharedMemory(size);
  return Promise.all(
    workers.slice(0, size).map(async (worker, rank) => {
      worker.postMessage({ ...job, ...ofRanks[rank], memory, rank, size });
      const [outcome] = await once(worker, 'message');
      expect(outcome.leaked, `tensors that rank ${rank} leaked`).toBe(0);
      return outcome;
    }),
  );
}

/**
 * 21 queries make four batches of five and one of a single row, so four epochs make 20 updates. Some biases change no loss,
 * such as one before a softmax. Their gradient is rounding error, which AdamW's usual epsilon would scale up to whole steps.
 */
const settingsOf = ({ model = {}, data = {}, trainer = {} } = {}) => ({
  model,
  data: { batchSize: 5, ...data },
  trainer: { epochs: 4, minBatches: 5, epsilon: 1e-4, select: 'last', ...trainer },
});

const jobOf = (kind, settings) => ({ kind, settings: settingsOf(settings) });

function expectSameRun(found, wanted) {
  expect([found.error, wanted.error]).toEqual([undefined, undefined]);
  expect(Object.keys(found.weights)).toEqual(Object.keys(wanted.weights));
  for (const [path, { values }] of Object.entries(wanted.weights))
    expectClose(found.weights[path].values, values, 1e-4, path);
  for (const part of ['losses', 'figures', 'validation']) {
    const numbers = ({ log }) => log.flatMap((epoch) => Object.values(epoch[part] ?? {}));
    expectClose(numbers(found), numbers(wanted), 1e-3, part);
  }
}

async function expectAsOneProcess(size, job) {
  const [[alone], [first, ...others]] = [await onRanks(1, job), await onRanks(size, job)];
  expectSameRun(first, alone);
  expect([first.warnings, first.notices]).toEqual([alone.warnings, alone.notices]);
  for (const other of others) expect(other).toMatchObject({ weights: first.weights, warnings: [], notices: [] });
  return first;
}

const SMALL = { dim: 8, heads: 2 };
const F2G = { ...SMALL, temporalLayers: 1, evidenceLayers: 1 };
const similarity = true;

describe('two ranks give the weights of one process after 20 updates', () => {
  const inStages = { epochs: 1, minBatches: 20 };
  test.each([
    [
      'all three stages of F2G',
      'f2g',
      { model: { ...F2G, shuffleIds: true }, data: { similarity }, trainer: inStages },
    ],
    ['HERO', 'hero', { model: { ...SMALL, levels: 2, layersPerLevel: 1, blockSize: 3, relevanceOver: 'sum' } }],
    ['EMB', 'emb', { model: { ...SMALL, blockSize: 3 }, data: { similarity } }],
    ['VSLNet', 'vslnet', { model: { ...SMALL, convolutions: 1 } }],
    ['Moment-DETR', 'moment-detr', { model: { ...SMALL, layers: 1, queries: 3, dropout: 0.1 } }],
  ])('%s', async (_, kind, settings) => {
    const { log } = await expectAsOneProcess(2, jobOf(kind, settings));
    expect(log.at(-1).step).toBe(20);
  });

  test.each(['pointer', 'evidence'])('F2G with a language model, whose citation is %s', async (citation) => {
    const files = Object.entries(tinyFiles('qwen2')).map(([name, contents]) => [name, toBytes(contents)]);
    const model = { ...F2G, videoTokens: 2, evidenceTokens: 1, rank: 2, citation };
    const job = jobOf('f2g', { model, trainer: { leadIn: 2, epochs: 2 } });
    await expectAsOneProcess(2, { ...job, stages: [3], reasoner: folderWith(Object.fromEntries(files)) });
  });
});

test('three ranks share batches of two rows, which add up to one update, and SIGReg still sees them whole', async () => {
  const settings = {
    model: { ...F2G, target: 'pooled' },
    data: { batchSize: 2 },
    trainer: { epochs: 1, accumulate: 2 },
  };
  await expectAsOneProcess(3, { ...jobOf('f2g', settings), stages: [1] });
});

describe("a model of one's own", () => {
  test('trains as in one process, with in-batch negatives, a batch statistic and draws for each row', async () => {
    const { log } = await expectAsOneProcess(3, jobOf('careful'));
    expect(log[0].figures.length).toBeGreaterThan(3);
  });

  test('is told which of its losses depend on the sharing', async () => {
    const [{ warnings }] = await onRanks(2, jobOf('careless'));
    expect(warnings.at(-1)).toMatch(/one process: contrast is [\d.]+, not [\d.]+\. .*wholeBatch/);
  });

  test('starts from the weights of rank 0', async () => {
    const [first, second] = await onRanks(2, jobOf('unseeded'));
    expect(second.weights['video.weight']).toEqual(first.weights['video.weight']);
  });

  test('may give answers that are no plain data', async () => {
    const [{ log }] = await onRanks(2, jobOf('marking'));
    expect(log[0].validation.marks).toBe(12);
  });
});

describe('all ranks stop together', () => {
  const messagesOf = (outcomes) => outcomes.map(({ error }) => error?.message);

  test.each([
    ['not-finite', /^Rank 1: Training stopped in epoch 3, at batch \d: the broken loss is NaN on queries "train/],
    ['throwing', /^Rank 1: a bug$/],
  ])('when the model of one is %s, and the run keeps its last save', async (kind, message) => {
    const out = join(folderWith(), 'run');
    const [first, second] = messagesOf(await onRanks(2, { ...jobOf(kind), out }));
    expect([first, `Rank 1: ${second}`]).toEqual([expect.stringMatching(message), first]);
    const [{ notices, log }] = await onRanks(1, { ...jobOf(kind), out, resume: true });
    expect([notices.at(-1), log.length]).toEqual(['Going on from update 10.', 4]);
  });

  test.each([
    ['their models make other calls', 'out-of-step', {}, /out of step/],
    ['an op has no gradient', 'no-gradient', {}, /TopK|topk/],
    ['one has other features', 'careful', { footage: 'other' }, /^Rank 2 has other features than rank 0/],
    ['one has other settings', 'careful', jobOf('careful', { trainer: { rate: 1 } }), /^Rank 2 has other settings/],
    ['one has another model', 'careful', { kind: 'careless' }, /^Rank 2 has another model/],
    ['one cannot start', 'careful', { preset: 'absent' }, /absent/],
  ])('when %s, and nothing is written', async (_, kind, ofLast, message) => {
    const out = join(folderWith(), 'run');
    const outcomes = await onRanks(3, { ...jobOf(kind), out }, { 2: ofLast });
    expect(messagesOf(outcomes)).toEqual(outcomes.map(() => expect.stringMatching(message)));
    expect(existsSync(out)).toBe(false);
  });

  test('when one is told to, and the run goes on with any number, of which only the first sees its folder', async () => {
    const job = { ...jobOf('careful'), out: join(folderWith(), 'run'), resume: true };
    const elsewhere = { out: join(folderWith(), 'unused') };
    const stopped = [
      ...(await onRanks(2, job, { 1: { ...elsewhere, stopAt: 3 } })),
      ...(await onRanks(3, job, { 0: { stopAt: 6 }, 1: elsewhere, 2: elsewhere })),
    ];
    expect(stopped.map(({ error }) => error.name)).toEqual(stopped.map(() => 'AbortError'));
    expect(stopped[2].notices.at(-1)).toBe('Going on from update 3.');
    const [[resumed], [unbroken]] = [await onRanks(1, job), await onRanks(1, jobOf('careful'))];
    expect(resumed.notices.at(-1)).toBe('Going on from update 9.');
    expectSameRun(resumed, unbroken);
    expect(existsSync(elsewhere.out)).toBe(false);
  });
});

test('the ranks get every row once, in whole groups, and evenly', () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 1, max: 9 }), (groups, size) => {
      const shares = Array.from({ length: size }, (_, rank) => rowsOfRank(groups, { rank, size }));
      const ends = groups.map((_, at) => groups.slice(0, at + 1).reduce((a, b) => a + b));
      const total = ends.at(-1);
      expect([...shares.map(({ first }) => first), total]).toEqual([0, ...shares.map((one) => one.first + one.count)]);
      for (const { first, count } of shares) {
        expect(ends).toContain(first + count);
        expect(count).toBeLessThanOrEqual(total / size + Math.max(...groups));
      }
    }),
  );
});

test.each([
  ['not bound', ['0-15', '0-15', '0-15'], 16, 5, undefined],
  ['bound to sockets', ['0-7', '8-15', '0-7', '8-15'], 8, 4, undefined],
  ['bound to cores', ['0', '1'], 1, 1, expect.stringContaining('2 of its 16 cores')],
  ['more than the cores', new Array(20).fill('0-15'), 16, 1, undefined],
])("ranks that are %s share their own host's cores", (_, lists, count, threads, advice) => {
  const all = ['here', 'there'].flatMap((host) => lists.map((list) => ({ host, list, count, ofHost: 16 })));
  expect([threadsOf(all[0], all), bindingAdvice(all[0], all)]).toEqual([threads, advice]);
});
