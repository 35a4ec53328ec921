import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import type { HostArray, Module } from '../nn/module.js';
import { type AttentionWatcher, watchingAttention } from '../ops/attention-watcher.js';
import type { Mask } from '../ops/mask.js';
import { tidy } from '../ops/tidy.js';
import { type Interceptor, intercepting } from './intercept.js';
import { OutputLog } from './outputs.js';
import { isWithin, resolvePath } from './paths.js';

/** What {@link capture} records. A path is one of `namedModules()`. */
export interface CaptureOptions {
  /** The modules whose outputs are wanted. A path may end in a method other than `forward`, as `fuser.encodeVideo` does. */
  readonly outputs?: readonly string[];
  /** The modules whose attention weights are wanted, with those of every module inside them. `''` is the whole model. */
  readonly attention?: readonly string[];
}

/** A tensor from inside a pass, on the host. */
export interface Captured extends HostArray {
  /** Of an output's steps, or of the keys that were attended to. */
  readonly mask?: Mask;
}

/** What {@link capture} gives. Each list has one entry for each call, and is empty if there was none. */
export interface Capture<Result> {
  /** What the pass gave. */
  readonly result: Result;
  /** By path. If a module gives several tensors, each is under `path/field`. */
  readonly outputs: Record<string, Captured[]>;
  /** By the path of the module that attended: `[B, heads, queries, keys]`, before any dropout. */
  readonly attention: Record<string, Captured[]>;
}

/** A tensor that is kept until the pass has ended. */
interface Held {
  readonly name: string;
  readonly tensor: tf.Tensor;
  readonly mask?: Mask;
}

/** Keeps what `compute` gives past every `tidy`, and keeps its ops off the tape. */
function hold(compute: () => tf.Tensor): tf.Tensor {
  const { state } = tf.engine();
  state.kernelDepth++;
  try {
    return tf.keep(tidy(() => tf.clone(compute())));
  } finally {
    state.kernelDepth--;
  }
}

async function byName(held: readonly Held[], silent: readonly string[]): Promise<Record<string, Captured[]>> {
  const lists = new Map(silent.map((path): [string, Captured[]] => [path, []]));
  for (const { name, tensor, mask } of held) {
    const captured = { shape: tensor.shape, values: new Float32Array(await tensor.data()), ...(mask && { mask }) };
    lists.set(name, [...(lists.get(name) ?? []), captured]);
  }
  return Object.fromEntries(lists);
}

/**
 * Runs `pass`, and records the outputs and attention weights of some of a model's modules meanwhile. The pass gives what
 * it would have given anyway, and no other pass is slowed.
 *
 * @param pass - Anything that runs the model: `forward`, `loss`, or `index` and `find`. It may be async.
 * @example
 * const model = new VslNet({ videoDim: 16, textDim: 16, dim: 8, heads: 2 });
 * const wanted = { outputs: ['fuser.highlight'], attention: ['fuser.encoder'] };
 * const { outputs, attention } = await capture(model, wanted, () => model.forward({ video, query }));
 * outputs['fuser.highlight'][0].shape; // [2, 9, 1]
 * attention['fuser.encoder.attention'][0].shape; // [2, 2, 9, 9]
 */
export async function capture<Result>(
  model: Module,
  { outputs = [], attention = [] }: CaptureOptions,
  pass: () => Result | Promise<Result>,
): Promise<Capture<Result>> {
  const made: tf.Tensor[] = [];
  const keep = (path: string, field: string | undefined, compute: () => tf.Tensor, mask?: Mask): Held => {
    made.push(hold(compute));
    return { name: field ? `${path}/${field}` : path, tensor: made[made.length - 1], mask };
  };
  const interceptors = new Map<Module, Interceptor>();
  const add = (module: Module, outer: Interceptor): void => {
    const inner = interceptors.get(module);
    interceptors.set(module, inner ? (method, proceed) => outer(method, () => inner(method, proceed)) : outer);
  };

  const logs = [...new Set(outputs)].map((path) => {
    const { module, method } = resolvePath(model, path);
    const log = new OutputLog(({ field, tensor, mask }) => keep(path, field, () => tensor, mask), method);
    add(module, log.intercept);
    return { path, log };
  });

  const maps: (Held & { path: string })[] = [];
  const methodPath = attention.find((path) => resolvePath(model, path).method !== undefined);
  if (methodPath !== undefined)
    throw new VtgError('INVALID_ARGUMENT', `capture: attention takes modules, but "${methodPath}" is a method.`);
  for (const [path, module] of Object.entries(model.namedModules())) {
    if (!attention.some((parent) => isWithin(path, parent))) continue;
    const watcher: AttentionWatcher = (weights, mask, field) =>
      maps.push({ path, ...keep(path, field, weights, mask) });
    add(module, (_, proceed) => watchingAttention(watcher, proceed));
  }

  try {
    const result = await intercepting(interceptors, pass);
    return {
      result,
      outputs: await byName(
        logs.flatMap(({ log }) => log.outputs),
        logs.filter(({ log }) => log.outputs.length === 0).map(({ path }) => path),
      ),
      attention: await byName(
        maps,
        attention.filter((parent) => !maps.some(({ path }) => isWithin(path, parent))),
      ),
    };
  } finally {
    tf.dispose(made);
  }
}
