import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, encodeSafetensors } from '../io/safetensors.js';
import type { Module } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import { disposeAll } from '../ops/tidy.js';
import { makeInputs, type Subject, tensorsIn } from './subject.js';
import {
  ALL_ROWS,
  expectSame,
  expectSameArrays,
  type Outputs,
  observe,
  observeAlone,
  outputsOf,
  realPlaces,
  shake,
  training,
  withModule,
} from './trial.js';

const TOLERANCE = 1e-4;

const observeBatch = (subject: Subject, module: Module, ctx?: Context, padding = 0): Promise<Outputs> =>
  observe(subject, module, () => makeInputs(subject.inputs, ALL_ROWS, padding), ctx);

const pick = ({ values }: Outputs[string], places: readonly number[]): number[] => places.map((place) => values[place]);

export function paddingIsIgnored(subject: Subject): Promise<void> {
  return withModule(subject, 1, async (module) => {
    await shake(module);
    const [one, other] = [await observeBatch(subject, module), await observeBatch(subject, module, undefined, 1)];
    for (const [name, places] of Object.entries(realPlaces(one, await observeAlone(subject, module)))) {
      expectSame(
        `${name} changes with the values of the padding`,
        pick(one[name], places.flat()),
        pick(other[name], places.flat()),
        TOLERANCE,
      );
    }
  });
}

export function batchMatesAreIgnored(subject: Subject): Promise<void> {
  return withModule(subject, 1, async (module) => {
    await shake(module);
    const [batch, alone] = [await observeBatch(subject, module), await observeAlone(subject, module)];
    for (const [name, places] of Object.entries(realPlaces(batch, alone))) {
      for (const row of ALL_ROWS) {
        expectSame(
          `${name} of row ${row} differs when it is alone`,
          pick(batch[name], places[row]),
          alone[row][name].values,
          TOLERANCE,
        );
      }
    }
  });
}

export async function seedDecides(subject: Subject): Promise<void> {
  const run = (): Promise<Outputs[]> =>
    withModule(subject, 1, async (module) => [
      await module.weights(),
      await observeBatch(subject, module),
      await observeBatch(subject, module, training()),
    ]);
  const [first, second] = [await run(), await run()];
  for (const [at, stage] of ['as made', 'at inference', 'in training'].entries()) {
    expectSameArrays(`${stage} under the same seed`, first[at], second[at]);
  }
}

export async function savingIsIdentity(subject: Subject): Promise<void> {
  const saved = await withModule(subject, 1, async (module) => {
    await shake(module);
    return { bytes: encodeSafetensors(await module.weights()), outputs: await observeBatch(subject, module) };
  });
  await withModule(subject, 2, async (module) => {
    module.load(decodeSafetensors(saved.bytes).arrays);
    expectSameArrays(
      'after loading, so some state is no parameter',
      await observeBatch(subject, module),
      saved.outputs,
    );
  });
}

/** Callers own inputs and outputs, so a pass runs here with no `tidy` around it. */
export async function nothingLeaks(subject: Subject): Promise<void> {
  const count = (): number => tf.memory().numTensors;
  const before = count();
  await withModule(subject, 1, async (module) => {
    for (const ctx of [undefined, training()]) {
      const made = count();
      const inputs = makeInputs(subject.inputs, ALL_ROWS);
      try {
        const outputs = outputsOf(subject, module, inputs, ctx);
        const foreign = [...tensorsIn(inputs, 'input'), ...Object.entries(module.parameters())];
        const shared = foreign.find(([, tensor]) => outputs.some(([, output]) => output === tensor));
        disposeAll(outputs.filter(([, output]) => !foreign.some(([, tensor]) => output === tensor)));
        if (shared) throw new Error(`an output is ${shared[0]} itself; return a tf.clone of it`);
        const lost = foreign.find(([, tensor]) => tensor.isDisposed);
        if (lost) throw new Error(`forward disposes ${lost[0]}`);
      } finally {
        disposeAll(inputs);
      }
      if (count() !== made) throw new Error(`forward leaves ${count() - made} tensors behind; wrap it in tidy`);
    }
  });
  if (count() !== before) throw new Error(`${count() - before} tensors outlive dispose`);
}
