// `einsum` as one matrix product, written in tfjs's own ops so that it serves any backend.
import * as tf from '@tensorflow/tfjs';

/** A tensor, with a label for each of its axes. */
interface Term {
  readonly tensor: tf.Tensor;
  readonly labels: readonly number[];
}

const among = (labels: readonly number[], others: readonly number[]): number[] =>
  labels.filter((label) => others.includes(label));
const outside = (labels: readonly number[], others: readonly number[]): number[] =>
  labels.filter((label) => !others.includes(label));
const sizesOf = ({ tensor, labels }: Term, wanted: readonly number[]): number[] =>
  wanted.map((label) => tensor.shape[labels.indexOf(label)] ?? 1);

/** The axes of `groups` in their order, with each group as one axis. Any other axis is summed away. */
function arrange(term: Term, groups: readonly (readonly number[])[]): tf.Tensor {
  const { tensor, labels } = term;
  const summed = outside(labels, groups.flat());
  const order = [...groups.flat(), ...summed].map((label) => labels.indexOf(label));
  const turned = order.every((axis, at) => axis === at) ? tensor : tf.transpose(tensor, order);
  const [rest, ...shape] = [summed, ...groups].map((group) => tf.util.sizeFromShape(sizesOf(term, group)));
  return tf.reshape(summed.length > 0 ? tf.sum(tf.reshape(turned, [-1, rest]), 1) : turned, shape);
}

function multiply(a: Term, b: Term, output: readonly number[]): Term {
  const shared = among(a.labels, b.labels);
  const [batch, depth] = [among(shared, output), outside(shared, output)];
  const [rows, columns] = [a, b].map(({ labels }) => among(outside(labels, shared), output));
  const product = tf.matMul(arrange(a, [batch, rows, depth]), arrange(b, [batch, depth, columns]));
  const tensor = tf.reshape(product, [...sizesOf(a, [...batch, ...rows]), ...sizesOf(b, columns)]);
  return { tensor, labels: [...batch, ...rows, ...columns] };
}

/** The product of one or two terms, summed over each label that is not in `output`. */
function contract([a, b]: readonly Term[], output: readonly number[]): tf.Tensor {
  return arrange(
    b ? multiply(a, b, output) : a,
    output.map((label) => [label]),
  );
}

/** tfjs reads the equation, and refuses an ellipsis, a diagonal and a third tensor. */
function parse(tensors: readonly tf.Tensor[], attrs: unknown): { terms: Term[]; output: number[] } {
  const { equation } = attrs as tf.EinsumAttrs;
  const { allDims, summedDims, idDims } = tf.backend_util.decodeEinsumEquation(equation, tensors.length);
  const terms = tensors.map((tensor, at) => ({ tensor, labels: idDims[at] }));
  const [first, last] = [terms[0], terms[terms.length - 1]];
  const shared = among(first.labels, last.labels);
  const fits = terms.every(({ tensor, labels }) => tensor.rank === labels.length);
  if (!fits || !tf.util.arraysEqual(sizesOf(first, shared), sizesOf(last, shared))) {
    const shapes = tensors.map(({ shape }) => `[${shape.join(', ')}]`).join(' and ');
    throw new RangeError(`einsum: "${equation}" does not fit ${shapes}.`);
  }
  return { terms, output: outside([...allDims.keys()], summedDims) };
}

/** wasm has no kernel for it, and the other backends first multiply out every pair of values. */
export function einsum(tensors: readonly tf.Tensor[], attrs: unknown): tf.Tensor {
  const { terms, output } = parse(tensors, attrs);
  return contract(terms, output);
}

export const einsumGradient: tf.GradConfig = {
  kernelName: tf.Einsum,
  saveAllInputs: true,
  gradFunc(dy, saved, attrs) {
    const { terms, output } = parse(saved, attrs);
    const gradientOf = (own: Term) => (): tf.Tensor => {
      const others = [{ tensor: dy as tf.Tensor, labels: output }, ...terms.filter((term) => term !== own)];
      const labels = among(
        own.labels,
        others.flatMap((other) => other.labels),
      );
      const tensor = contract(others, labels);
      if (labels.length === own.labels.length) return tensor;
      // Along an axis that only this term has, every position has the same gradient.
      return tf.add(tf.reshape(tensor, sizesOf({ tensor, labels }, own.labels)), tf.zeros(own.tensor.shape));
    };
    return Object.fromEntries(terms.map((term, at) => [at, gradientOf(term)]));
  },
};
