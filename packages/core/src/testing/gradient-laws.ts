import * as tf from '@tensorflow/tfjs';
import { scaleToUnit } from '../data/vectors.js';
import { firstNonFinite } from '../io/floats.js';
import { download, type HostArray, type Module } from '../nn/module.js';
import { gradients } from '../ops/gradients.js';
import { Rng } from '../ops/rng.js';
import { disposeAll, tidy } from '../ops/tidy.js';
import { type Inputs, makeInputs, type Subject, tensorsIn } from './subject.js';
import {
  ALL_ROWS,
  type Outputs,
  observe,
  observeAlone,
  outputsOf,
  realPlaces,
  shake,
  training,
  withModule,
} from './trial.js';

/** A long step may cross a kink, and a short one drowns in rounding, so it is enough that one of these agrees. */
const STEPS = [1e-2, 2e-3, 4e-4];
const SEEDS = [1, 2];
const RELATIVE_TOLERANCE = 0.02;
const ROUNDING = 3e-7;

/** A scalar loss on a module: its real outputs, each with a random weight. */
interface Probe {
  /** The trainable parameters and the inputs, as variables that may be moved. */
  readonly sources: Record<string, tf.Variable>;
  readonly slopes: Outputs;
  /** The loss, in float64, and the root of the summed squares of its terms. */
  measure(): Promise<{ loss: number; size: number }>;
}

function asVariables(inputs: Inputs): Inputs {
  const entries = Object.entries(inputs).map(([name, input]) => [
    name,
    input instanceof tf.Tensor ? tf.variable(input) : { ...input, values: tf.variable(input.values) },
  ]);
  return Object.fromEntries(entries);
}

async function randomWeights(subject: Subject, module: Module, inputs: Inputs): Promise<Outputs> {
  const batch = await observe(subject, module, () => inputs, training());
  const rng = new Rng('weights');
  const entries = Object.entries(realPlaces(batch, await observeAlone(subject, module))).map(([name, places]) => {
    const values = new Float32Array(batch[name].values.length);
    for (const place of places.flat()) values[place] = rng.normal();
    return [name, { shape: batch[name].shape, values }];
  });
  return Object.fromEntries(entries);
}

function withProbe(subject: Subject, work: (probe: Probe, module: Module) => Promise<void>, seed = 1): Promise<void> {
  return withModule(subject, seed, async (module) => {
    await shake(module);
    const inputs = tidy(() => asVariables(makeInputs(subject.inputs, ALL_ROWS)));
    try {
      const weights = await randomWeights(subject, module, inputs);
      const sources = {
        ...module.trainableParameters(),
        ...Object.fromEntries(tensorsIn(inputs, 'input')),
      } as Probe['sources'];
      const term = ([name, output]: [string, tf.Tensor]): tf.Scalar =>
        tf.sum(tf.mul(output, tf.tensor(weights[name].values, output.shape)));
      const result = gradients(() => tf.addN(outputsOf(subject, module, inputs, training()).map(term)), sources);
      const slopes = await download(result.gradients).finally(() => disposeAll(result));
      const measure: Probe['measure'] = async () => {
        const outputs = await observe(subject, module, () => inputs, training());
        const terms = Object.entries(weights).flatMap(([name, { values }]) =>
          Array.from(values, (weight, i) => weight && weight * outputs[name].values[i]),
        );
        return {
          loss: terms.reduce((sum, x) => sum + x, 0),
          size: Math.sqrt(terms.reduce((sum, x) => sum + x * x, 0)),
        };
      };
      await work({ sources, slopes, measure }, module);
    } finally {
      disposeAll(inputs);
    }
  });
}

export function finiteGradients(subject: Subject): Promise<void> {
  return withProbe(subject, async ({ slopes }) => {
    const broken = Object.keys(slopes).filter((name) => firstNonFinite(slopes[name].values) >= 0);
    if (broken.length > 0) throw new Error(`the gradient of ${broken.join(', ')} is not finite`);
  });
}

/** A gradient may be zero by chance, as behind a ReLU, so one that is zero is tried again at other weights. */
export async function everyParameterLearns(subject: Subject): Promise<void> {
  let zero: string[] | undefined;
  for (const seed of SEEDS) {
    await withProbe(
      subject,
      async ({ slopes }, module) => {
        const unused = Object.keys(module.trainableParameters()).filter((path) => !slopes[path]);
        if (unused.length > 0) throw new Error(`no gradient reaches ${unused.join(', ')}`);
        zero = (zero ?? Object.keys(slopes)).filter((name) => slopes[name]?.values.every((slope) => slope === 0));
      },
      seed,
    );
    if (zero?.length === 0) return;
  }
  throw new Error(`the gradient of ${zero?.join(', ')} is always zero`);
}

const unit = (vector: Float32Array): Float32Array => scaleToUnit(vector.slice());

/** Compares the slope along one direction with central differences. */
async function checkDirection(probe: Probe, name: string, origin: HostArray, direction: Float32Array): Promise<void> {
  const claimed = probe.slopes[name]?.values.reduce((sum, slope, i) => sum + slope * direction[i], 0) ?? 0;
  const moveBy = (distance: number): void =>
    tidy(() =>
      probe.sources[name].assign(
        tf.tensor(
          origin.values.map((x, i) => x + distance * direction[i]),
          [...origin.shape],
        ),
      ),
    );
  const found: string[] = [];
  try {
    for (const step of STEPS) {
      moveBy(step);
      const ahead = await probe.measure();
      moveBy(-step);
      const measured = (ahead.loss - (await probe.measure()).loss) / (2 * step);
      if (Math.abs(measured - claimed) <= RELATIVE_TOLERANCE * Math.abs(measured) + (ROUNDING * ahead.size) / step)
        return;
      found.push(measured.toPrecision(4));
    }
  } finally {
    moveBy(0);
  }
  throw new Error(
    `the gradient of ${name} gives a slope of ${claimed.toPrecision(4)}, but differences give ${found.join(', ')}`,
  );
}

/**
 * Along its own direction a gradient shows what it has wrongly, and along a random one what it lacks. A deep module may
 * happen to sit on a kink, so a gradient that fails is tried again at other weights. A wrong one fails there too.
 */
export async function finiteDifferences(subject: Subject): Promise<void> {
  const failures = new Map<string, unknown>();
  for (const seed of SEEDS) {
    await withProbe(
      subject,
      async (probe) => {
        const rng = new Rng('directions');
        for (const [name, origin] of Object.entries(await download(probe.sources))) {
          const [random, own] = [origin.values.map(() => rng.normal()), probe.slopes[name]?.values];
          if (seed !== SEEDS[0] && !failures.has(name)) continue;
          try {
            for (const direction of own ? [random, own] : [random])
              await checkDirection(probe, name, origin, unit(direction));
            failures.delete(name);
          } catch (error) {
            failures.set(name, failures.get(name) ?? error);
          }
        }
      },
      seed,
    );
    if (failures.size === 0) return;
  }
  throw [...failures.values()][0];
}
