import * as tf from '@tensorflow/tfjs';
import { backpropagate, type TapeNode, withTape } from './gradients.js';

/** The trainable variables that some ops read. */
function variablesOf(tape: readonly TapeNode[]): tf.Tensor[] {
  const inputs = new Set(tape.flatMap((node) => Object.values(node.inputs)));
  return [...inputs].filter((input) => input instanceof tf.Variable && input.trainable);
}

/**
 * Activation checkpointing: `work(x, ...constants)`, of which the tape keeps only the arguments. The backward pass runs
 * it again, so it must give the same result each time, and use no other tensors than these and variables.
 * Gradients reach `x` and the trainable variables.
 */
export function recomputed<T extends tf.Tensor, Constants extends tf.Tensor[]>(
  work: (x: T, ...constants: Constants) => T,
  x: T,
  ...constants: Constants
): T {
  const engine = tf.engine();
  if (!engine.isTapeOn()) return work(x, ...constants);
  const first: TapeNode[] = [];
  const { value, variables, saved } = withTape(
    first,
    () => work(x, ...constants),
    (value) => ({ value, variables: variablesOf(first), saved: [x, ...constants].map((one) => tf.clone(one)) }),
  );
  for (const tensor of saved) tf.keep(tensor);
  const [input, ...kept] = saved as [T, ...Constants];
  const sources = [input, ...variables];

  function gradient([dy]: tf.Tensor[]): Record<number, () => tf.Tensor> {
    const tape: TapeNode[] = [];
    const found = withTape(
      tape,
      () => work(input, ...kept),
      (again) => {
        const byId = backpropagate(tape, [again, tf.clone(dy)], sources);
        return sources.map((source) => byId.get(source.id) ?? tf.zerosLike(source));
      },
    );
    return Object.fromEntries(found.map((dx, at) => [at, () => dx]));
  }
  const inputs = Object.fromEntries([x, ...variables].entries());
  const id = engine.state.nextTapeNodeId++;
  engine.state.activeTape.push({ id, kernelName: 'recomputed', inputs, outputs: [value], saved, gradient } as TapeNode);
  return value;
}
