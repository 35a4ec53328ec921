// The fair experiment: every model gets the same width, updates on queries, weight decay, crops and search over the rate.
// Its dropout and its gap penalty are its own.
import { blindTwin, finishRuns, validationOf, variant } from './runs.mjs';
import { printTable } from './tables.mjs';

const MODELS = { HERO: 'hero', F2G: 'f2g', EMB: 'emb', VSLNet: 'vslnet' };

/** The section of a model's settings that trains on queries. */
const lastStage = (model) => (model === 'f2g' ? 'stage3' : 'trainer');

/** One of the four models, by its label, with the settings that all share. */
export function contestant(dataSet, label, seeds) {
  const model = MODELS[label];
  const trainer = [`epochs=${dataSet.epochs}`, 'weightDecay=1', 'select=last'];
  const set = ['dim=64', 'heads=4', 'crop=0.3', ...trainer.map((one) => `${lastStage(model)}.${one}`)];
  // By default VSLNet has no gap penalty, which the others have, and which helps it as much.
  if (model === 'vslnet') set.push('gapPenalty=0.5');
  return { label, folder: model, seeds, flags: { model, set: [...set, ...(dataSet.set ?? [])] } };
}

const withSetting = (system, key, value) => ({
  ...variant(system, `${key.split('.').at(-1)} ${value}`, { set: `${key}=${value}` }),
  label: system.label,
});

/** The place of the candidate whose first seed has the highest mIoU on the validation data. No reported split is read. */
export async function bestOf(dataSet, candidates) {
  const [seed] = candidates[0].seeds;
  const firsts = candidates.map((system) => ({ ...system, seeds: [seed] }));
  await finishRuns(dataSet, firsts, []);
  const scores = candidates.map((system) => validationOf(dataSet, system, seed).mIoU);
  const rows = candidates.map(({ folder }, at) => [folder, scores[at].toFixed(1)]);
  printTable(`${dataSet.name}: the search for ${candidates[0].label}`, ['Run', 'Validation mIoU'], rows);
  return scores.indexOf(Math.max(...scores));
}

/** A model at its best rate. Where the data set lists `poolSizes`, F2G's is chosen first, at the middle rate. */
export async function tuned(dataSet, label, { seeds, rates = '' }) {
  const atEachRate = (system) =>
    (rates || dataSet.rates).split(',').map((rate) => withSetting(system, `${lastStage(MODELS[label])}.rate`, rate));
  const system = contestant(dataSet, label, seeds);
  let candidates = atEachRate(system);
  if (label === 'F2G' && dataSet.poolSizes) {
    const bySize = dataSet.poolSizes.map((size) => atEachRate(withSetting(system, 'poolSize', size)));
    const middles = bySize.map((runs) => runs[runs.length >> 1]);
    candidates = bySize[await bestOf(dataSet, middles)];
  }
  return candidates[await bestOf(dataSet, candidates)];
}

/** Chooses each model's rate, trains it and its twin, and has them answer the splits. */
export async function contest(dataSet, splits, flags) {
  const entries = await Promise.all(
    Object.keys(MODELS).map(async (label) => {
      const chosen = await tuned(dataSet, label, flags);
      const twin = blindTwin(chosen, flags.twinSeeds);
      await finishRuns(dataSet, [chosen, twin], splits);
      return [chosen, twin];
    }),
  );
  return { models: entries.map(([chosen]) => chosen), twins: entries.map(([, twin]) => twin) };
}
