// The experiments of bench/accuracy, whole, on tiny models and generated data.
import { AsyncLocalStorage } from 'node:async_hooks';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import pLimit from 'p-limit';
import { afterAll, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { toBytes } from '../../models/test/memory-files.js';
import { tinyFiles } from '../../models/test/tiny-decoders.js';
import { addCompareCommand } from '../src/commands/compare.js';
import { addModelCommands } from '../src/commands/model-commands.js';
import { addScoreCommand } from '../src/commands/score.js';
import { generatedCase } from './generated-case.js';

const outputs = new AsyncLocalStorage();
const commands = [];
const inTurn = pLimit(1);

// Hundreds of processes would take minutes to start, so the commands run in this one, in turn.
vi.mock('../../../bench/command.mjs', async (original) => {
  const { toArguments } = await original();
  const run = async (args) => {
    const program = new Command().exitOverride();
    for (const add of [addModelCommands, addCompareCommand, addScoreCommand]) add(program);
    const lines = [];
    commands.push(args[0]);
    await outputs.run(lines, () => program.parseAsync(args, { from: 'user' }));
    return { output: lines.join('\n'), seconds: 1, peaks: [1] };
  };
  return { vtg: (words, flags) => inTurn(() => run([...words, ...toArguments(flags)])) };
});
const record = (text) => outputs.getStore()?.push(text) > 0;
for (const spy of [vi.spyOn(console, 'log'), vi.spyOn(process.stdout, 'write')]) spy.mockImplementation(record);
for (const spy of [vi.spyOn(console, 'error'), vi.spyOn(process.stderr, 'write')]) spy.mockReturnValue(true);
afterAll(() => vi.restoreAllMocks());

vi.stubEnv('VTG_RUNS', folderWith());
vi.stubEnv('VTG_CACHE', folderWith());
const experiments = await import('../../../bench/accuracy/experiments.mjs');
const { baselineExperiment } = await import('../../../bench/accuracy/baseline.mjs');
const { languageExperiment } = await import('../../../bench/accuracy/language.mjs');
const { vlmExperiment } = await import('../../../bench/vlm/experiment.mjs');
const { file } = await generatedCase({ train: 10, val: 2, test: 3 });
const FLAGS = { seeds: ['0'], twinSeeds: ['0'], rates: '0.004' };

/** Generated data under the names that an experiment asks for. Splits that are pooled need queries of their own. */
function dataSet(name, splits, more) {
  const queries = splits.map((split) => {
    const path = join(folderWith(), `${split}.jsonl`);
    copyFileSync(file(['val', 'test-iid'].includes(split) ? 'val.jsonl' : 'test.jsonl'), path);
    return [split, path];
  });
  const features = file('features');
  return {
    name,
    epochs: 1,
    set: ['dim=8', 'heads=2', 'epochs=1', 'minBatches=1'],
    train: { train: file('train.jsonl'), val: file('val.jsonl'), features, text: file('glove.txt') },
    predict: { features, top: 1 },
    queries: Object.fromEntries(queries),
    ...more,
  };
}

async function printedBy(experiment) {
  const lines = [];
  await outputs.run(lines, experiment);
  const text = lines.join('\n');
  expect(text).not.toMatch(/NaN|undefined/);
  return text;
}

const FIGURE = String.raw`[+−]?\d+\.\d \[−?\d+\.\d, −?\d+\.\d\]`;
const rowOf = (label) => new RegExp(`^\\| ${label} \\|.*${FIGURE}`, 'm');

test('the reels give every model and ablation a row, and a second call trains nothing', async () => {
  const reels = dataSet('reels', ['val', 'test', 'test-unseen'], { poolSizes: [6], actions: file('train.jsonl') });
  const text = await printedBy(() => experiments.reelsExperiment(reels, FLAGS));
  for (const label of ['VSLNet', 'No Stage 1', 'Stage-2 action-only', 'K = 4', 'HEM and CMTR', 'Content at full scale'])
    expect(text).toMatch(rowOf(label));
  for (const figure of ['explained', 'Center-AP by chance', 'best cited', 'cosine at level 3'])
    expect(text).toContain(`| ${figure} |`);
  commands.length = 0;
  await printedBy(() => experiments.reelsExperiment(reels, FLAGS));
  expect(new Set(commands)).toEqual(new Set(['compare']));
});

test('Charades has pooled splits and a held-out fifth', async () => {
  const text = await printedBy(() =>
    experiments.charadesExperiment(dataSet('charades', ['test-iid', 'test-ood']), FLAGS),
  );
  expect(text).toContain('## charades, test-iid and test-ood: the lead over the strongest twin');
  expect(text).toContain('## charades-held-out, held-out: the lead over the strongest twin');
  expect(text).toMatch(rowOf('No features in the reasoner'));
});

test('on QVHighlights, each model goes on at the rate with the best validation score', async () => {
  const flags = { ...FLAGS, rates: '0,0.02' };
  const text = await printedBy(() => experiments.qvhighlightsExperiment(dataSet('qvhighlights', ['val']), flags));
  const costs = text.slice(text.indexOf('costs on one thread'));
  for (const model of ['hero', 'f2g', 'emb', 'vslnet']) {
    const tried = [...text.matchAll(new RegExp(`\\| (${model}-rate-[\\d.]+) \\| (\\d+\\.\\d) \\|\\n`, 'g'))];
    const best = Math.max(...tried.map(([, , score]) => score));
    expect(tried).toHaveLength(2);
    expect(Number(tried.find(([, run]) => costs.includes(`| ${run} |`))[2])).toBe(best);
  }
  expect(text).toContain('| Model | R1@0.5 | R1@0.7 | mAP | Video-blind |');
});

test('the baseline stands beside its twin', async () => {
  const text = await printedBy(() => baselineExperiment(dataSet('baseline', ['val']), FLAGS));
  expect(text).toContain('| Model | R1@0.5 | R1@0.7 | mAP | Video-blind |');
  expect(text).toMatch(rowOf('Moment-DETR'));
});

test('reworded queries stand beside shuffled ones', async () => {
  const worded = dataSet('worded', ['test', 'shuffled', 'other', 'other-shuffled']);
  const text = await printedBy(() =>
    experiments.rewordingExperiment(worded, FLAGS, { original: 'test', wording: 'other' }),
  );
  expect(text).toMatch(rowOf('HERO'));
  expect(text).toContain('## other, against shuffled queries');
});

test('a language model is compared with its twin and with plain fine-tuning', async () => {
  const files = Object.entries(tinyFiles('qwen2')).map(([name, contents]) => [name, toBytes(contents)]);
  const set = ['dim=8', 'heads=2', 'epochs=1', 'minBatches=1', 'videoTokens=2', 'stage3.leadIn=0'];
  const flags = { ...FLAGS, reasoner: folderWith(Object.fromEntries(files)) };
  const text = await printedBy(() => languageExperiment(dataSet('language', ['test-iid', 'test-ood'], { set }), flags));
  expect(text).toMatch(rowOf('\\+FT'));
  expect(text).toContain('## Two sampled answers of F2G');
});

test("a vision-language model gives the paper's three rows, their stability and the cost of the evidence", async () => {
  const small = await generatedCase({ train: 2, val: 1, test: 2 });
  const reasoner = await small.toVisualTokens();
  const [train, val, test, features] = ['train.jsonl', 'val.jsonl', 'test.jsonl', 'features'].map(small.file);
  const pieces = {
    name: 'pieces',
    set: ['dim=8', 'heads=2', 'epochs=1', 'minBatches=1', 'rank=2', 'maxSteps=12', 'stage3.leadIn=1'],
    train: { train, val, features },
    predict: { features, top: 1 },
    queries: { val, test, sampled: test },
  };
  const text = await printedBy(() => vlmExperiment(pieces, { ...FLAGS, reasoner, only: 'rows,stability,evidence' }));
  for (const label of ['Zero-shot', '\\+FT', '\\+F2G']) expect(text).toMatch(rowOf(label));
  // The tiny model writes nonsense, and only decoding under constraints makes a span of that.
  for (const row of ['| +F2G | 100.0 |', '| Zero-shot | 0.0 |']) expect(text).toContain(row);
  for (const title of ['Two sampled answers of +F2G', 'the cost of the evidence']) expect(text).toContain(title);
});
