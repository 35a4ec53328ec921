import * as tf from '@tensorflow/tfjs';
import { Launcher } from '../src/runtime/launch.js';

let current: string | undefined;
let launched = new Set<string>();

/** `work`, with the C that it launches put down to `label`. */
const labelled =
  (label, work) =>
  (...args) => {
    const outer = current;
    current = label;
    try {
      return work(...args);
    } finally {
      current = outer;
    }
  };

/** From now on, notes which kernel or gradient of the wasm backend launches our C. */
export function watchLaunches() {
  const { run } = Launcher.prototype;
  Launcher.prototype.run = function (...args) {
    launched.add(current);
    run.apply(this, args);
  };
  for (const kernel of tf.getKernelsForBackend('wasm')) {
    const { kernelName } = kernel;
    if (kernelName !== 'VtgBackward') kernel.kernelFunc = labelled(kernelName, kernel.kernelFunc);
    const gradient = tf.getGradient(kernelName);
    if (!(gradient && kernelName.startsWith('Vtg'))) continue;
    const { gradFunc } = gradient;
    const backward = (work) => labelled(`${kernelName} backward`, work);
    gradient.gradFunc = (...args) =>
      Object.fromEntries(Object.entries(backward(gradFunc)(...args)).map(([input, thunk]) => [input, backward(thunk)]));
  }
}

/** What `work` gives, and the kernels that launched our C meanwhile, such as `VtgLinear` and `VtgLinear backward`. */
export function withLaunches(work) {
  launched = new Set();
  return { result: work(), launched: [...launched] };
}
