// F2G with some of its weights at zero. Frozen too, they take a path out of the model: see `without`.
import * as tf from '@tensorflow/tfjs';
import { f2g } from '@vtg/f2g';

export default {
  ...f2g,
  defaults: { ...f2g.defaults, without: '' },
  create(options) {
    const network = f2g.create(options);
    for (const [path, weight] of Object.entries(network.parameters()))
      if (path.startsWith(`${options.without}.`)) tf.tidy(() => weight.assign(tf.zerosLike(weight)));
    return network;
  },
};

/** The flags of `vtg train` that leave out the layer at a dotted path. */
export const without = (path) => ({
  model: import.meta.filename,
  set: [`without=${path}`, `stage3.freeze=[${path}]`],
});
