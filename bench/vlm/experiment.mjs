// F2G's three rows on a vision-language model. See docs/results.md.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAnnotations, parsePredictions } from '@vtg/metrics';
import { answer, blindTwin, finishRuns, inTurn, runOf, variant } from '../accuracy/runs.mjs';
import { printCosts, printDifferences, printTable } from '../accuracy/tables.mjs';
import { vtg } from '../command.mjs';
import { writeRecords } from '../json-lines.mjs';
import { printEvidenceCosts } from './costs.mjs';
import { answerZeroShot } from './zero-shot.mjs';

const testQueries = ({ queries }) => parseAnnotations(readFileSync(queries.test, 'utf8')).annotations;

/** All but the twin see the same frames, and their adapters get the same number of updates. A lead-in comes on top. */
function systemsOf(dataSet, { reasoner, seeds, twinSeeds }) {
  const cited = { label: '+F2G', folder: 'f2g', seeds, flags: { model: 'f2g', reasoner, set: dataSet.set } };
  return {
    cited,
    direct: variant(cited, '+FT', { stages: 3, set: ['showPool=false', 'evidenceTokens=0', 'stage3.leadIn=0'] }),
    paper: variant(cited, "+F2G with the IDs' own rows", { set: ['citation=own', 'stage3.leadIn=0'] }),
    twin: blindTwin(cited, twinSeeds),
  };
}

/** A system with no training. Its answers to the test split are kept where a run's would be. */
async function untrained(dataSet, label, answerAll) {
  const system = { label, folder: label.toLowerCase(), seeds: [0] };
  const run = runOf(dataSet, system, 0);
  mkdirSync(run, { recursive: true });
  const toRecord = ({ id, moments }) => ({
    qid: id,
    pred_relevant_windows: moments.map(({ start, end, score }) => [start, end, score]),
  });
  const path = join(run, 'test.jsonl');
  if (!existsSync(path)) writeRecords(path, (await inTurn(answerAll)).map(toRecord));
  return system;
}

/**
 * An answer is well formed if it is a span inside its video, and for +F2G also cites a unit of the pool. A trained row can
 * write nothing else, as its decoding is constrained. Only the zero-shot row writes freely.
 */
function printForm(dataSet, systems) {
  const durations = new Map(testQueries(dataSet).map(({ id, duration }) => [id, duration]));
  const rows = systems.map((system) => {
    const answers = system.seeds.flatMap((seed) =>
      parsePredictions(readFileSync(join(runOf(dataSet, system, seed), 'test.jsonl'), 'utf8')),
    );
    const isSound = ({ id, pool, cited, moments: [best] }) =>
      best?.start >= 0 && best.start < best.end && best.end <= durations.get(id) && (!pool || cited in pool);
    return [system.label, ((100 * answers.filter(isSound).length) / answers.length).toFixed(1)];
  });
  printTable(`${dataSet.name}: well-formed answers`, ['', '%'], rows);
}

async function printRows(dataSet, flags, baselines) {
  const { cited, direct, paper, twin } = systemsOf(dataSet, flags);
  const trained = [direct, paper, cited];
  const zeroShot = () => answerZeroShot(flags.reasoner, dataSet.predict.features, testQueries(dataSet));
  const [, plain, ...others] = await Promise.all([
    finishRuns(dataSet, [...trained, twin], ['test']),
    ...Object.entries({ 'Zero-shot': zeroShot, ...baselines }).map((entry) => untrained(dataSet, ...entry)),
  ]);
  await printDifferences('against the twin', dataSet, [twin, plain, ...trained, ...others], ['test']);
  await printDifferences('against +FT', dataSet, [...trained, ...others], ['test']);
  const metrics = ['Retrieve@8-mIoU', 'Cited-mIoU', 'Refined-mIoU'];
  await printDifferences('diagnostics', dataSet, [twin, paper, cited], ['test'], { metrics });
  printForm(dataSet, [plain, ...trained, twin]);
  printCosts(dataSet, [...trained, twin]);
}

async function printStability(dataSet, flags) {
  const { cited, direct } = systemsOf(dataSet, flags);
  await finishRuns(dataSet, [cited, direct], []);
  for (const system of [cited, direct]) {
    const run = runOf(dataSet, system, system.seeds[0]);
    const sample = (seed) => inTurn(() => answer(dataSet, run, 'sampled', { name: `sampled-${seed}`, seed }));
    const [pred, repeat] = await Promise.all([sample(0), sample(1)]);
    const { output } = await vtg(['score'], { truth: dataSet.queries.sampled, pred, repeat });
    console.log(`## Two sampled answers of ${system.label}\n\n${output}`);
  }
}

async function printEvidence(dataSet, flags) {
  const { cited, direct } = systemsOf(dataSet, flags);
  await finishRuns(dataSet, [cited, direct], []);
  await printEvidenceCosts(dataSet, [direct, cited], flags.reasoner, testQueries(dataSet));
}

/** What makes the IDs learnable. This decides the default, so it reads no test split. */
async function printIds(dataSet, flags) {
  const { cited, paper } = systemsOf(dataSet, flags);
  const systems = [
    cited,
    variant(cited, 'No lead-in', { set: 'stage3.leadIn=0' }),
    paper,
    variant(paper, 'Shuffled IDs', { set: 'shuffleIds=true' }),
    variant(cited, 'The pointer', { set: ['citation=pointer', 'stage3.leadIn=8'] }),
  ];
  await finishRuns(dataSet, systems, ['val']);
  await printDifferences('the IDs', dataSet, systems, ['val']);
}

const PARTS = { rows: printRows, stability: printStability, evidence: printEvidence, ids: printIds };

/** @param baselines - By label, functions that answer the test split. */
export async function vlmExperiment(dataSet, flags, baselines = {}) {
  const parts = flags.only.split(',');
  if (!parts.every((part) => part in PARTS)) throw new Error(`--only takes ${Object.keys(PARTS).join(', ')}.`);
  for (const part of parts) await PARTS[part](dataSet, flags, baselines);
}
