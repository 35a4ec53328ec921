import * as tf from '@tensorflow/tfjs';
import { hasPartialGradient, missingGradient } from './missing-gradients.js';
import { tidy } from './tidy.js';

export type TapeNode = NonNullable<ReturnType<typeof tf.engine>['state']['activeTape']>[number];

/** A loss and its gradients. The caller disposes both. */
export interface Differentiated {
  readonly value: tf.Scalar;
  /** Keyed like the sources. A source that the loss does not depend on is absent. */
  readonly gradients: Record<string, tf.Tensor>;
}

/**
 * The gradients of a scalar with respect to named tensors, such as `module.parameters()`.
 *
 * It reads tfjs's own tape, so any tfjs op may be used. Unlike `tf.variableGrads`, it frees each activation and
 * gradient as soon as the backward pass is past it, and leaks nothing if `loss` throws.
 *
 * If the backward pass fails, `loss` runs again as far as the op at fault, so that the error's stack leads to that op.
 */
export function gradients(loss: () => tf.Scalar, sources: Readonly<Record<string, tf.Tensor>>): Differentiated {
  if (tf.engine().state.gradientDepth > 0) throw new Error('gradients: calls cannot be nested.');
  const tape: TapeNode[] = [];
  try {
    return withTape(tape, loss, (value) => {
      if (value?.rank !== 0) throw new TypeError('gradients: the loss must be a scalar tensor.');
      const byId = backpropagate(tape, [value, tf.scalar(1)], Object.values(sources));
      const found = Object.entries(sources).map(([name, source]) => [name, byId.get(source.id)] as const);
      return { value, gradients: Object.fromEntries(found.flatMap(([name, dx]) => (dx ? [[name, dx]] : []))) };
    });
  } catch (error) {
    throw error instanceof BackwardFault ? atItsOp(error, loss) : error;
  }
}

/** Records `work` on `tape`, and gives its value to `then`. All is freed but what that gives. */
export function withTape<Value, T>(tape: TapeNode[], work: () => Value, then: (value: Value) => T): T {
  const { state } = tf.engine();
  const outer = state.activeTape;
  state.activeTape = tape;
  try {
    return tidy(() => {
      let value: Value;
      state.gradientDepth++;
      try {
        value = tidy(work);
      } finally {
        state.gradientDepth--;
      }
      return then(value);
    });
  } finally {
    for (const node of tape) release(node.saved);
    state.activeTape = outer;
  }
}

/** An error of the backward pass, with the place on the tape of the op whose gradient failed. */
class BackwardFault {
  constructor(
    readonly error: unknown,
    readonly at: number,
    readonly kernelName: string,
  ) {}
}

/**
 * The fault's error, with the stack of the call that put its op on the tape. A stack for every op would slow each pass,
 * so the loss is replayed on a tape that throws at that op. If the replay takes another path, the stack stays as it is.
 */
function atItsOp({ error, at, kernelName }: BackwardFault, loss: () => tf.Scalar): unknown {
  if (!(error instanceof Error)) return error;
  const tape: TapeNode[] = [];
  tape.push = (node) => {
    tape[tape.length] = node;
    if (tape.length <= at) return tape.length;
    if (node.kernelName === kernelName) error.stack = new Error(error.message).stack;
    throw error;
  };
  try {
    withTape(tape, loss, () => undefined);
  } catch {
    // The replay ends by throwing. Whatever it throws, the first error is the one to report.
  }
  return error;
}

function release(tensors: readonly (tf.Tensor | undefined)[] = []): void {
  for (const tensor of tensors) tensor?.dispose();
}

/** The ids of the sources and of every float tensor computed from them. */
function descendants(tape: readonly TapeNode[], sources: ReadonlySet<number>): Set<number> {
  const ids = new Set(sources);
  for (const node of tape) {
    if (!Object.values(node.inputs).some((input) => ids.has(input?.id))) continue;
    for (const output of node.outputs) if (output.dtype === 'float32') ids.add(output.id);
  }
  return ids;
}

/**
 * Walks the tape backwards from an output and its gradient, which it frees. Each gradient in the map, by tensor id, is a
 * tensor of its own, so that any may be freed alone.
 */
export function backpropagate(
  tape: readonly TapeNode[],
  [output, dy]: readonly [tf.Tensor, tf.Tensor],
  sourceTensors: readonly tf.Tensor[],
): Map<number, tf.Tensor> {
  const sources = new Set(sourceTensors.map(({ id }) => id));
  const wanted = descendants(tape, sources);
  const byId = new Map([[output.id, dy]]);
  for (let i = tape.length - 1; i >= 0; i--) {
    const node = tape[i];
    const dys = node.outputs.map((output) => byId.get(output.id));
    const names = dys.some(Boolean) ? Object.keys(node.inputs).filter((name) => wanted.has(node.inputs[name]?.id)) : [];
    if (names.length > 0) {
      let dxs: tf.Tensor[];
      try {
        dxs = inputGradients(node, dys, names);
      } catch (error) {
        if (error instanceof BackwardFault) throw new BackwardFault(error.error, i, node.kernelName);
        const explained = hasPartialGradient(node.kernelName) && node.gradient;
        throw new BackwardFault(explained ? missingGradient(node.kernelName, error) : error, i, node.kernelName);
      }
      dxs.forEach((dx, at) => {
        const { id } = node.inputs[names[at]];
        const earlier = byId.get(id);
        byId.set(id, earlier ? tf.add(earlier, dx) : dx);
        if (earlier) release([earlier, dx]);
      });
    }
    release(dys.filter((_, at) => !sources.has(node.outputs[at].id)));
    release(node.saved);
  }
  return byId;
}

function inputGradients(node: TapeNode, dys: (tf.Tensor | undefined)[], names: readonly string[]): tf.Tensor[] {
  const { gradient, kernelName } = node;
  if (!gradient) throw missingGradient(kernelName);
  return tidy(() => {
    // tfjs unwraps a list of one gradient, although these two kernels need a list.
    const isLoneList = dys.length === 1 && (kernelName === tf.Unpack || kernelName === tf.SplitV);
    const thunks = gradient((isLoneList ? [dys] : dys) as tf.Tensor[]);
    const taken = new Set([...dys, ...(node.saved ?? [])]);
    return names.map((name) => {
      const dx = thunks[name]?.();
      if (!dx || !tf.util.arraysEqual(dx.shape, node.inputs[name].shape)) {
        throw new Error(`${kernelName} gives no gradient of shape [${node.inputs[name].shape}] for ${name}.`);
      }
      if (taken.has(dx)) return tf.clone(dx);
      taken.add(dx);
      return dx;
    });
  });
}
