// What the evidence adds to a trained model's work on a piece. Run it on an idle machine.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { f2g } from '@vtg/f2g';
import { openLanguageModel } from '@vtg/pipeline/node';
import { runOf } from '../accuracy/runs.mjs';
import { printTable } from '../accuracy/tables.mjs';
import { byVideo } from '../find/data.mjs';

const PIECES = 9;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function timed(work) {
  const began = performance.now();
  const value = await work();
  return { value, ms: performance.now() - began };
}

/** The first query on a piece pays for indexing it, but not for the tower. */
async function costsOn(model, store, queries) {
  const { tokenizer } = model.network.reasoner;
  const features = await store.read(queries[0].video, queries[0].duration);
  const indexing = await timed(() => model.index(features));
  const index = indexing.value;
  const first = await timed(() => index.find(queries[0].query));
  const second = await timed(() => index.find(queries[1].query));
  const shown = { time: features, units: first.value.pool, visualTokens: features.visualTokens };
  index.dispose();
  const firstMs = indexing.ms + first.ms;
  return [tokenizer.context(shown, 0).tokens.length, firstMs, second.ms, second.ms / firstMs];
}

/** Medians over some pieces. The systems take turns, so that both meet the same noise. */
export async function printEvidenceCosts(dataSet, systems, reasoner, queries) {
  const [text, store] = [await openLanguageModel(reasoner), await openFeatures(dataSet.predict.features)];
  const models = [];
  for (const system of systems) {
    const bytes = readFileSync(join(runOf(dataSet, system, system.seeds[0]), 'model.safetensors'));
    models.push(await loadModel(bytes, { models: [f2g], encoders: [text] }));
  }
  const costs = models.map(() => []);
  for (const own of byVideo(queries).slice(0, PIECES))
    for (const [at, model] of models.entries()) costs[at].push(await costsOn(model, store, own));
  const rows = systems.map(({ label }, at) => {
    const parameters = Object.values(models[at].network.parameters()).reduce((sum, { size }) => sum + size, 0);
    const medians = [0, 0, 0, 2].map((digits, column) => median(costs[at].map((row) => row[column])).toFixed(digits));
    return [label, parameters.toLocaleString('en'), ...medians];
  });
  const head = ['', 'Parameters', "The video's tokens", 'First query, ms', 'Second query, ms', 'Second over first'];
  printTable(`${dataSet.name}: the cost of the evidence`, head, rows);
  for (const part of [...models, text]) part.dispose();
}
