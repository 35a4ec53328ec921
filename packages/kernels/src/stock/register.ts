import * as tf from '@tensorflow/tfjs';
import { replaceKernel } from '../fused/register.js';
import type { Launcher, Tensor } from '../runtime/launch.js';

/** A faster form of one of tfjs's own kernels, for float32 inputs. It gives `undefined` for a case it leaves to tfjs. */
export type Replacement<Attrs = never> = (
  launcher: Launcher,
  inputs: Record<string, Tensor>,
  attrs: Attrs,
) => Tensor | Tensor[] | undefined;

function allFloats(inputs: tf.NamedTensorInfoMap): boolean {
  for (const name in inputs) if (inputs[name] && inputs[name].dtype !== 'float32') return false;
  return true;
}

export function registerReplacement(launcher: Launcher, kernelName: string, replacement: Replacement): void {
  const stock = tf.getKernel(kernelName, 'wasm');
  replaceKernel({
    ...stock,
    kernelName,
    backendName: 'wasm',
    kernelFunc: (call) => {
      const { inputs, attrs } = call;
      if (!allFloats(inputs)) return stock.kernelFunc(call);
      return launcher.scope(
        () => replacement(launcher, inputs as Record<string, Tensor>, attrs as never) ?? stock.kernelFunc(call),
      );
    },
  });
}
