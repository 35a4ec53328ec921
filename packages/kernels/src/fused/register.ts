import * as tf from '@tensorflow/tfjs';
import { registerFusedGradients } from '@vtg/core/internal';
import type { Tensor } from '../runtime/launch.js';

type Result = Tensor | Tensor[];

/** Any `Fused`. */
interface Definition<On> {
  readonly name: string;
  forward(launcher: On, inputs: never, attrs: never): Result;
  backward?(launcher: On, saved: never, attrs: never): Record<string, () => Result>;
}

/** Registers a kernel, in the place of any that has its name. */
export function replaceKernel(config: tf.KernelConfig): void {
  if (tf.getKernel(config.kernelName, config.backendName)) tf.unregisterKernel(config.kernelName, config.backendName);
  tf.registerKernel(config);
}

/** Registers fused kernels and their gradient kernels on a backend. */
export function registerFused<On extends { scope(compute: () => Result): Result }>(
  backendName: string,
  launcher: On,
  definitions: readonly Definition<On>[],
): void {
  registerFusedGradients();
  for (const { name, forward, backward } of definitions) {
    replaceKernel({
      kernelName: name,
      backendName,
      kernelFunc: ({ inputs, attrs }) => launcher.scope(() => forward(launcher, inputs as never, attrs as never)),
    });
    if (!backward) continue;
    replaceKernel({
      kernelName: `${name}Gradient`,
      backendName,
      kernelFunc(call) {
        const { pass, attrs } = call.attrs as unknown as { pass: string; attrs: never };
        const outputs: Tensor[] = [];
        while (outputs.length in call.inputs) outputs.push(call.inputs[outputs.length] as Tensor);
        return launcher.scope(() => backward(launcher, { ...call.inputs, outputs } as never, attrs)[pass]());
      },
    });
  }
}
