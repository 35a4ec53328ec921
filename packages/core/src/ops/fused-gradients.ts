import * as tf from '@tensorflow/tfjs';
import type { FusedKernels } from './fused.js';

/** What the gradient of a fused kernel reads, and how it is divided. */
interface Recipe<Input> {
  /** The inputs that it reads. */
  readonly saves: readonly Input[];
  /** How many of the outputs it reads. */
  readonly outputs?: number;
  /** Each pass gives the gradients of the inputs that it names, in that order. */
  readonly passes: readonly string[];
}

const RECIPES = {
  VtgActivation: { saves: ['x'], passes: ['x'] },
  VtgAttention: { saves: ['query', 'key', 'value'], outputs: 2, passes: ['query key value'] },
  VtgCharacteristic: { saves: ['x'], passes: ['x'] },
  VtgCrossEntropy: { saves: ['logits'], passes: ['logits'] },
  VtgDepthwiseConv1d: { saves: ['x', 'weight'], passes: ['x', 'weight', 'bias'] },
  VtgDropout: { saves: [], passes: ['x', 'residual'] },
  VtgEmbedding: { saves: ['table'], passes: ['table'] },
  VtgGatedSilu: { saves: ['gate', 'x'], passes: ['gate x'] },
  VtgLayerNorm: { saves: ['x', 'weight'], passes: ['x weight bias'] },
  VtgLinear: { saves: ['x', 'weight'], passes: ['x', 'weight', 'bias'] },
  VtgLstm: { saves: ['weight'], outputs: 3, passes: ['gates weight'] },
  VtgRmsNorm: { saves: ['x', 'weight'], passes: ['x weight'] },
  VtgRotary: { saves: ['table'], passes: ['x'] },
  VtgSoftmax: { saves: [], outputs: 1, passes: ['x'] },
  VtgSpanMax: { saves: [], outputs: 2, passes: ['x'] },
  VtgStoredLinear: { saves: [], passes: ['x', 'bias', 'residual'] },
} as const satisfies { [Name in keyof FusedKernels]?: Recipe<FusedKernels[Name]['inputs']> };

/**
 * The fused kernels that have a gradient. A backend that registers `VtgLinear` also registers `VtgLinearGradient`. Its
 * inputs are `dy`, the saved inputs by name, and the saved outputs as `0`, `1` and so on. Its attributes are `pass`, and
 * the forward kernel's as `attrs`. It has no gradient itself, so asking for a second derivative throws.
 *
 * @internal The contract between this package and `@vtg/kernels`.
 */
export type FusedGradients = typeof RECIPES;

function gradientOf(name: string, { saves, outputs = 0, passes }: Recipe<string>): tf.GradConfig {
  const kernelName = `${name}Gradient`;
  const inputsOfPasses = passes.map((pass) => pass.split(' '));
  const gradFunc: tf.GradConfig['gradFunc'] = (dys, saved, attrs) => {
    const inputs: tf.NamedTensorMap = { dy: Array.isArray(dys) ? dys[0] : dys };
    for (const [at, tensor] of saved.entries()) inputs[saves[at] ?? at - saves.length] = tensor;
    const thunks: Record<string, () => tf.Tensor> = {};
    for (const [at, pass] of passes.entries()) {
      const run = (): tf.Tensor | tf.Tensor[] => tf.engine().runKernel(kernelName, inputs, { pass, attrs } as never);
      if (inputsOfPasses[at].length === 1) {
        thunks[pass] = run as () => tf.Tensor;
        continue;
      }
      // tfjs runs each thunk in a tidy of its own, which would free the other results. So this pass runs now.
      const results = run() as tf.Tensor[];
      for (const [place, input] of inputsOfPasses[at].entries()) thunks[input] = () => results[place];
    }
    return thunks;
  };
  const outputsToSave = new Array<boolean>(outputs).fill(true);
  return { kernelName: name, inputsToSave: [...saves], outputsToSave, gradFunc };
}

/** Tells tfjs's tape about the gradient kernels. tfjs keeps one gradient for a kernel, whatever the backend. */
export function registerFusedGradients(): void {
  for (const [name, recipe] of Object.entries(RECIPES)) tf.registerGradient(gradientOf(name, recipe));
}
