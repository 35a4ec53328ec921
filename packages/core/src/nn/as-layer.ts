import * as tf from '@tensorflow/tfjs';
import type { Context } from '../ops/context.js';
import { expectChoice, expectShapes } from '../ops/expect.js';
import { Mask } from '../ops/mask.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { isModule, type Module } from './module.js';

/** Options of {@link asLayer}. */
export interface AsLayerOptions<
  Inputs extends Record<string, 'sequence' | 'tensor'> = Record<string, 'sequence' | 'tensor'>,
> {
  /** For a module with named inputs: the name and kind of each, in the order in which the layer is applied to them. */
  readonly inputs?: Inputs;
  /** Calls the module on `inputs`. Default: `module.forward(inputs, ctx)`. */
  forward?(
    inputs: { [Name in keyof Inputs]: Inputs[Name] extends 'sequence' ? Sequence : tf.Tensor },
    ctx?: Context,
  ): unknown;
  /**
   * A step whose channels all have this value is padding, and a sequence that comes out is padded with it again.
   * It reads the inputs synchronously, which WebGPU may refuse. Default: every step is real.
   */
  readonly maskValue?: number;
  /** Seeds the dropout masks. Left out, they are unpredictable. */
  readonly seed?: number;
  /** The layer's name, which also starts the name of each weight. */
  readonly name?: string;
  /** For the first layer of a `tf.sequential`: the input's shape without the batch axis. `null` is any size. */
  readonly inputShape?: tf.Shape;
}

type Forward = (inputs: unknown, ctx?: Context) => unknown;

/** The sizes that stand in for `null` in two trial passes. An output axis that differs between them is `null` too. */
const TRIALS = [
  { batch: 2, steps: 5 },
  { batch: 1, steps: 67 },
];

/** A module's own variable, where tfjs would keep a copy. Freezing it in the model leaves the module as it is. */
class BorrowedWeight extends tf.LayerVariable {
  private wanted = true;

  constructor(variable: tf.Variable, name: string) {
    super(variable, variable.dtype, name);
    this.val.dispose();
    Object.assign(this, { val: variable });
  }

  override get trainable(): boolean {
    return this.wanted && this.val.trainable;
  }

  override set trainable(wanted: boolean) {
    this.wanted = wanted;
  }
}

function toSequence(name: string, x: tf.Tensor, maskValue?: number): Sequence {
  const { B, T, D } = expectShapes('asLayer', { [name]: [x, 'B T D'] });
  const values = x as tf.Tensor3D;
  if (maskValue === undefined) return { values, mask: Mask.full(B, T) };
  const [data, padding] = [x.dataSync() as Float32Array, Math.fround(maskValue)];
  const isReal = (at: number): boolean => data.subarray(at * D, (at + 1) * D).some((value) => value !== padding);
  const rows = Array.from({ length: B }, (_, row) => Array.from({ length: T }, (_, step) => isReal(row * T + step)));
  return { values, mask: Mask.from(rows) };
}

/** The tensors in what a module gives, in order, with `maskValue` at the masked steps of each sequence. */
function toTensors(nest: unknown, maskValue?: number): tf.Tensor[] {
  if (nest instanceof tf.Tensor) return [nest];
  if (typeof nest !== 'object' || nest === null) return [];
  const { values, mask } = nest as Partial<Sequence>;
  if (!(values instanceof tf.Tensor && mask)) return Object.values(nest).flatMap((one) => toTensors(one, maskValue));
  if (maskValue === undefined || mask.isFull) return [values];
  const real = tf.reshape(
    mask.toTensor(),
    values.shape.map((size, axis) => (axis < 2 ? size : 1)),
  );
  return [tf.add(tf.mul(values, real), tf.mul(tf.sub(1, real), maskValue))];
}

class ModuleLayer extends tf.layers.Layer {
  private readonly rng: Rng;
  private takesSequence?: boolean;
  private outputCount = 1;

  constructor(
    private readonly module: Module,
    private readonly forward: Forward,
    private readonly options: AsLayerOptions,
  ) {
    super({ name: options.name, inputShape: options.inputShape });
    // Only then does tfjs call computeMask, which refuses its masks.
    this.supportsMasking = true;
    this.rng = new Rng(options.seed);
    this.trainableWeights = Object.entries(module.parameters()).map(
      ([path, variable]) => new BorrowedWeight(variable, `${this.name}/${path}`),
    );
  }

  override getClassName(): string {
    return 'VtgModule';
  }

  override call(inputs: tf.Tensor | tf.Tensor[], { training = false } = {}): tf.Tensor | tf.Tensor[] {
    const ctx = training ? { training, rng: this.rng, progress: 0 } : undefined;
    const outputs = tidy(() => this.run([inputs].flat(), this.options.maskValue, ctx));
    this.outputCount = outputs.length;
    return outputs.length === 1 ? outputs[0] : outputs;
  }

  override computeOutputShape(given: tf.Shape | tf.Shape[]): tf.Shape | tf.Shape[] {
    const shapes = (Array.isArray(given[0]) ? given : [given]) as tf.Shape[];
    const [one, other] = TRIALS.map(({ batch, steps }) =>
      tidy(() => {
        const inputs = shapes.map((shape) => tf.ones(shape.map((size, axis) => size ?? (axis === 0 ? batch : steps))));
        return this.run(inputs).map(({ shape }) => shape);
      }),
    );
    const found = one.map((shape, at) => shape.map((size, axis) => (size === other[at][axis] ? size : null)));
    return found.length === 1 ? found[0] : found;
  }

  /** tfjs shows `call` only the first input's mask, and at times another layer's, so none can be trusted. */
  override computeMask(_inputs: tf.Tensor | tf.Tensor[], masks?: tf.Tensor | tf.Tensor[]): tf.Tensor[] {
    if ([masks].flat().some(Boolean)) {
      throw new Error('asLayer: the masks of tf.layers.masking and maskZero are not read. Use the option maskValue.');
    }
    return new Array(this.outputCount);
  }

  protected override disposeWeights(): number {
    return 0;
  }

  private run(inputs: tf.Tensor[], maskValue?: number, ctx?: Context): tf.Tensor[] {
    const what = this.module.constructor.name;
    if (Object.values(this.module.parameters()).some((variable) => variable.isDisposed)) {
      throw new Error(`asLayer: this ${what} has been disposed.`);
    }
    const kinds = this.options.inputs && Object.entries(this.options.inputs);
    if (inputs.length !== (kinds?.length ?? 1)) {
      const wanted = kinds ? `[${kinds.map(([name]) => name).join(', ')}]` : 'one input, unless `inputs` names more';
      throw new RangeError(`asLayer: this ${what} takes ${wanted}, but is applied to ${inputs.length}.`);
    }
    const named = kinds?.map(([name, kind], at) => [
      name,
      kind === 'sequence' ? toSequence(name, inputs[at], maskValue) : inputs[at],
    ]);
    const result = named ? this.forward(Object.fromEntries(named), ctx) : this.runOne(inputs[0], maskValue, ctx);
    const outputs = toTensors(result, maskValue);
    if (outputs.length === 0) throw new TypeError(`asLayer: this ${what} gives no tensor.`);
    return outputs;
  }

  /** Nothing says whether a module takes `[B, T, D]` with its mask, as `Conv1d` does, or bare, as `Linear` does. */
  private runOne(x: tf.Tensor, maskValue?: number, ctx?: Context): unknown {
    if (x.rank !== 3) return this.forward(x, ctx);
    const sequence = toSequence('the input', x, maskValue);
    this.takesSequence ??= this.trySequence(sequence);
    if (this.takesSequence) return this.forward(sequence, ctx);
    const values = this.forward(x, ctx);
    const keepsSteps = values instanceof tf.Tensor && values.rank === 3 && values.shape[1] === x.shape[1];
    return keepsSteps ? { values, mask: sequence.mask } : values;
  }

  private trySequence(sequence: Sequence): boolean {
    const failures: string[] = [];
    for (const input of [sequence, sequence.values]) {
      try {
        tidy(() => void this.forward(input));
        return input === sequence;
      } catch (error) {
        failures.push((error as Error).message);
      }
    }
    throw new TypeError(
      `asLayer: this ${this.module.constructor.name} does not take one input of width ${sequence.values.shape[2]}. ` +
        `If its inputs have names, give them as \`inputs\`.\n- As a sequence: ${failures[0]}\n- As a tensor: ${failures[1]}`,
    );
  }
}

/**
 * Lets a `tf.LayersModel` hold a module. `fit` trains the module's own weights, except those that it has frozen, and
 * runs it in training mode, with `ctx.progress` at 0. The module stays the caller's: disposing the model leaves it whole.
 *
 * A lone `[B, T, D]` input goes in as a {@link Sequence} if the module takes one, and any other as it is. Each tensor
 * that the module gives is an output of the layer, in order. `tf.loadLayersModel` cannot rebuild the layer.
 *
 * @example
 * const encoder = new TransformerEncoderLayer({ dim: 8, heads: 2 });
 * const pool = new AttentionPool({ dim: 8 });
 * const model = tf.sequential({
 *   layers: [
 *     asLayer(encoder, { inputShape: [null, 8], maskValue: 0 }), // [B, T, 8], padded with zeros
 *     asLayer(pool, { maskValue: 0 }), // [B, 8]
 *     tf.layers.dense({ units: 1 }),
 *   ],
 * });
 * model.compile({ optimizer: 'adam', loss: 'meanSquaredError' });
 * await model.fit(tf.randomNormal([16, 5, 8]), tf.ones([16, 1]));
 */
export function asLayer<const Inputs extends Record<string, 'sequence' | 'tensor'>>(
  module: Module,
  options: AsLayerOptions<Inputs> = {},
): tf.layers.Layer {
  if (!isModule(module)) throw new TypeError('asLayer: the first argument must be a Module.');
  const { inputs, maskValue } = options;
  for (const [name, kind] of Object.entries(inputs ?? {})) {
    expectChoice('asLayer', `inputs.${name}`, kind, ['sequence', 'tensor']);
  }
  if (maskValue !== undefined && !Number.isFinite(maskValue)) {
    throw new RangeError(`asLayer: maskValue must be a finite number, but is ${maskValue}.`);
  }
  if (options.forward && !inputs) throw new TypeError('asLayer: forward needs `inputs`, which names what it is given.');
  const forward = (options.forward ?? (module as { forward?: Forward }).forward?.bind(module)) as Forward | undefined;
  if (!forward) {
    throw new TypeError(`asLayer: ${module.constructor.name} has no forward. Give the options inputs and forward.`);
  }
  return new ModuleLayer(module, forward, options as AsLayerOptions);
}
