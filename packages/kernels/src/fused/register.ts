import * as tf from '@tensorflow/tfjs';
import type { FusedKernels } from '@vtg/core/internal';
import type { Launcher, Tensor } from '../runtime/launch.js';
import type { Fused } from './definition.js';

/** Runs any backward pass. It has no gradient itself, so asking for a second derivative throws. */
const BACKWARD = 'VtgBackward';

type Compute = () => Tensor | Tensor[];

/** Registers a kernel on the wasm backend, in the place of any that has its name. */
export function replaceKernel(config: Omit<tf.KernelConfig, 'backendName'>): void {
  if (tf.getKernel(config.kernelName, 'wasm')) tf.unregisterKernel(config.kernelName, 'wasm');
  tf.registerKernel({ ...config, backendName: 'wasm' });
}

export function registerBackward(launcher: Launcher): void {
  replaceKernel({
    kernelName: BACKWARD,
    kernelFunc: ({ attrs }) => launcher.scope(attrs?.compute as unknown as Compute),
  });
}

export function registerFused<Name extends keyof FusedKernels>(launcher: Launcher, fused: Fused<Name>): void {
  const { name, forward, backward, saves = [], savesOutputs = 0 } = fused;
  replaceKernel({
    kernelName: name,
    kernelFunc: ({ inputs, attrs }) => launcher.scope(() => forward(launcher, inputs as never, attrs as never)),
  });
  if (!backward) return;

  const gradFunc: tf.GradConfig['gradFunc'] = (dys, saved, attrs) => {
    const inputs: tf.NamedTensorMap = { dy: Array.isArray(dys) ? dys[0] : dys };
    for (const [at, input] of saves.entries()) inputs[input] = saved[at];
    const run = (compute: Compute): tf.Tensor | tf.Tensor[] =>
      tf.engine().runKernel(BACKWARD, inputs, { compute } as never);
    const passes = backward(launcher, { ...inputs, outputs: saved.slice(saves.length) } as never, attrs as never);
    const thunks: Record<string, () => tf.Tensor> = {};
    for (const key in passes) {
      if (!key.includes(' ')) {
        thunks[key] = () => run(passes[key]) as tf.Tensor;
        continue;
      }
      // tfjs runs each thunk in a tidy of its own, which would free the other results. So this pass runs now.
      const results = run(passes[key]) as tf.Tensor[];
      for (const [at, input] of key.split(' ').entries()) thunks[input] = () => results[at];
    }
    return thunks;
  };
  tf.registerGradient({
    kernelName: name,
    inputsToSave: [...saves],
    outputsToSave: new Array<boolean>(savesOutputs).fill(true),
    gradFunc,
  });
}
