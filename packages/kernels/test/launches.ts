import * as tf from '@tensorflow/tfjs';

let current: string | undefined;
let launched = new Set<string>();

/** From now on, notes which of a backend's kernels run our C or WGSL, as they do through `Launcher`. */
export function watchLaunches(backendName, Launcher) {
  const { run } = Launcher.prototype;
  Launcher.prototype.run = function (...args) {
    launched.add(current);
    run.apply(this, args);
  };
  for (const kernel of tf.getKernelsForBackend(backendName)) {
    const { kernelName, kernelFunc } = kernel;
    kernel.kernelFunc = (call) => {
      const outer = current;
      current = kernelName;
      try {
        return kernelFunc(call);
      } finally {
        current = outer;
      }
    };
  }
}

/** What `work` gives, and the kernels that ran our code meanwhile, such as `VtgLinear` and `VtgLinearGradient`. */
export async function withLaunches(work) {
  launched = new Set();
  return { result: await work(), launched: [...launched] };
}
