import {
  type Checkpoint,
  fitModelCard,
  type ModelCard,
  type ModelDefinition,
  type Module,
  type Sources,
} from '@vtg/core';
import type { Plan } from './plan.js';
import type { Splits } from './splits.js';
import type { StageRun } from './stages.js';

/** A new run's card. Weights from `--init` keep the normalisation that they were trained under. */
export async function newCard(
  definition: ModelDefinition,
  { settings, init, needs }: Plan,
  sources: Sources,
  splits: Splits,
): Promise<ModelCard> {
  const { normalize, maxSteps, maxTokens, videoBlind } = settings.data;
  const card = await fitModelCard({
    definition,
    options: settings.model,
    examples: splits.training,
    ...sources,
    data: needs === 'queries' ? settings.data : { ...settings.data, similarity: false },
  });
  const earlier = init?.card.preprocessing;
  if (earlier?.normalize !== normalize || earlier.videoBlind !== videoBlind) return card;
  return { ...card, preprocessing: { ...earlier, maxSteps, maxTokens, similarity: card.preprocessing.similarity } };
}

const layerOf = (path: string): string => path.split('.')[0];

/** Loads the weights of `--init`. Where it or this run lacks the last stage, that is the layers that both have trained. */
export async function loadInitial(
  network: Module,
  { card, weights }: Checkpoint,
  runs: readonly StageRun[],
): Promise<void> {
  const fresh = await network.weights();
  const trained = new Set<string>();
  for (const run of runs) for (const path in run.networkWeights(await run.model.weights())) trained.add(layerOf(path));
  const isWhole = card.stage === undefined && runs.some(({ isFinal }) => isFinal);
  const taken = Object.entries(weights).filter(([path]) => isWhole || trained.has(layerOf(path)));
  const layers = new Set(taken.map(([path]) => layerOf(path)));
  const rest = Object.entries(fresh).filter(([path]) => !isWhole && !layers.has(layerOf(path)));
  network.load(Object.fromEntries([...rest, ...taken]));
}
