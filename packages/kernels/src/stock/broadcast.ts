import * as tf from '@tensorflow/tfjs';

/** Gradients that are in place, so that none is wrapped again. */
const corrections = new WeakSet<object>();

/** For a kernel of `a` and `b` whose stock gradient fails if one was broadcast. It is the sum over the copies. */
export function correctBroadcastGradient(kernelName: string): void {
  const stock = tf.getGradient(kernelName);
  if (corrections.has(stock.gradFunc)) return;
  const gradFunc: tf.GradConfig['gradFunc'] = (dy, saved, attrs) => {
    const ofCopies = stock.gradFunc(dy, saved, attrs);
    const summed =
      (name: string, { shape }: tf.Tensor) =>
      (): tf.Tensor => {
        const gradient = ofCopies[name]();
        const axes = tf.backend_util.getReductionAxes(shape, gradient.shape);
        return axes.length === 0 && gradient.rank === shape.length
          ? gradient
          : tf.reshape(tf.sum(gradient, axes), shape);
      };
    return { a: summed('a', saved[0]), b: summed('b', saved[1]) };
  };
  corrections.add(gradFunc);
  tf.registerGradient({ ...stock, gradFunc });
}
