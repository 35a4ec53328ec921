import { VtgError } from '@vtg/metrics';
import type { ModelDefinition, ModelMigration } from '../contracts.js';
import type { TrainerState, Weights } from '../train/contracts.js';
import type { Checkpoint, ModelCard } from './checkpoint.js';

/** @inline */
type Migrating = Pick<ModelDefinition, 'kind' | 'version' | 'migrations'>;

/** The migrations that lead from the version `stored` to the definition's, in order. */
function stepsFrom(stored: number, { kind, version, migrations }: Migrating): ModelMigration[] {
  const fault = `the model is ${kind} version ${stored}, but the definition is ${kind} version ${version}`;
  if (stored > version)
    throw new VtgError('UNSUPPORTED', `${fault}. Upgrade vtg, or the file that defines the model if it is your own.`);
  const steps: ModelMigration[] = [];
  for (let from = stored; from < version; from++) {
    const step = migrations?.[from];
    if (!step) throw new VtgError('MISMATCH', `${fault}, and has no migration from version ${from}.`);
    steps.push(step);
  }
  return steps;
}

const migrateWeights = (steps: readonly ModelMigration[], weights: Weights, stage?: number): Weights =>
  steps.reduce((current, step) => step.weights?.(current, stage) ?? current, weights);

/** A card from an earlier version of a definition, with the version and the options that it has now. */
export function migrateCard(definition: Migrating, card: ModelCard): ModelCard {
  if (definition.kind !== card.kind)
    throw new VtgError('MISMATCH', `the model is of the kind ${card.kind}, but the definition is ${definition.kind}.`);
  const steps = stepsFrom(card.version, definition);
  const options = steps.reduce((current, step) => step.options?.(current) ?? current, card.options);
  return { ...card, version: definition.version, options };
}

/** A checkpoint from an earlier version of a definition, as it is now. `loadModel` does this itself. */
export function migrateCheckpoint(definition: Migrating, { card, weights }: Checkpoint): Checkpoint {
  return {
    card: migrateCard(definition, card),
    weights: migrateWeights(stepsFrom(card.version, definition), weights, card.stage),
  };
}

/**
 * A trainer's state from an earlier version of a definition, as it is now. A weight that is only renamed keeps its
 * running means in the optimiser. One that is new or changed starts them again.
 *
 * @param origin - The definition's version, for a state that does not name it; and the stage, if it is one before
 * training on queries.
 */
export function migrateTrainerState(
  definition: Migrating,
  state: TrainerState,
  origin: { readonly version: number; readonly stage?: number },
): TrainerState {
  const steps = stepsFrom(state.modelVersion ?? origin.version, definition);
  const weights = migrateWeights(steps, state.weights, origin.stage);
  const oldPaths = new Map(Object.entries(state.weights).map(([path, array]) => [array, path]));
  const renamed = <T>(byOldPath: Readonly<Record<string, T>>): Record<string, T> =>
    Object.fromEntries(
      Object.entries(weights).flatMap(([path, array]) => {
        const old = oldPaths.get(array);
        return old !== undefined && Object.hasOwn(byOldPath, old) ? [[path, byOldPath[old]]] : [];
      }),
    );
  return {
    ...state,
    modelVersion: definition.version,
    weights,
    moments: renamed(state.moments),
    updates: renamed(state.updates),
    best: state.best && { ...state.best, weights: migrateWeights(steps, state.best.weights, origin.stage) },
  };
}
