import type { Checkpoint } from '../model/checkpoint.js';
import type { Module } from '../nn/module.js';
import type { StageRun } from './stages.js';

const layerOf = (path: string): string => path.split('.')[0];

/** Loads the weights of `init`. Where it or this run lacks the last stage, that is the layers that both have trained. */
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
