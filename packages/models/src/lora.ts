import * as tf from '@tensorflow/tfjs';
import { type Context, dropout, type Linear, linear, Module, parameter, Rng, type Seeded, tidy } from '@vtg/core';
import { expectCounts, expectDropout, expectWeights, isLinear } from '@vtg/core/internal';
import type { Llama } from './llama/llama.js';
import { type PeftFiles, peftFiles } from './llama/peft.js';
import { namedModules, replaceModules, viewOf } from './replace-modules.js';
import { isStoredLinear, type StoredLinear } from './weights/stored-layers.js';

/** Options of {@link Lora}. */
export interface LoraOptions<Network extends Module> extends Seeded {
  /** The network to adapt. It stays the caller's, and never changes. */
  readonly base: Network;
  /**
   * The linear layers to adapt: names that their paths end with, such as `q_proj` or `layers.3.mlp.fc1`, or a test of
   * the path. Default: all of them.
   */
  readonly targets?: readonly string[] | ((path: string) => boolean);
  /** The rank of each update. Default 16. */
  readonly rank?: number;
  /** The update is multiplied by `alpha / rank`. Default 32. */
  readonly alpha?: number;
  /** Of each update's input, in training. Default 0. */
  readonly dropout?: number;
  /** The name under which a layer's factors are kept. Default: the layer's path. */
  readonly nameOf?: (path: string) => string;
}

/** The update of one layer, with PEFT's names. */
export interface LoraFactors {
  /** `[rank, In]`. */
  readonly lora_A: tf.Variable;
  /** `[Out, rank]`. */
  readonly lora_B: tf.Variable;
}

type Layer = Linear | StoredLinear;

function selectLayers(base: Module, targets: LoraOptions<Module>['targets'] = () => true): [string, Layer][] {
  const layers = namedModules(base).filter(
    (entry): entry is [string, Layer] => isLinear(entry[1]) || isStoredLinear(entry[1]),
  );
  const tests =
    typeof targets === 'function'
      ? [targets]
      : targets.map((name) => (path: string) => `.${path}`.endsWith(`.${name}`));
  const unmatched = tests.findIndex((test) => !layers.some(([path]) => test(path)));
  if (unmatched >= 0 || tests.length === 0) {
    const wanted = typeof targets === 'function' || unmatched < 0 ? 'a target' : `named "${targets[unmatched]}"`;
    const names = new Set(layers.map(([path]) => path.split('.').at(-1)));
    throw new RangeError(`Lora: no Linear layer is ${wanted}. The network has: ${[...names].join(', ') || 'none'}.`);
  }
  return layers.filter(([path]) => tests.some((test) => test(path)));
}

/**
 * LoRA (Hu et al., 2022) on the linear layers `W` of any network, whatever type they are stored in. `B` starts at zero, so at first nothing changes.
 *
 * ```math
 * y = W x + b + \frac{\mathit{alpha}}{\mathit{rank}} B A x
 * ```
 *
 * Its parameters are the factors alone. So the base is neither trained nor saved with it, and several adapters can
 * share one. The base must call its layers' `forward` from its methods, and have no `#private` members.
 *
 * @example
 * const { decoder } = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct');
 * const lora = new Lora({ base: decoder, targets: ['q_proj', 'v_proj'], rank: 4 });
 * const { lastHiddenState } = lora.forward({ inputIds: [5, 6, 7] }); // [3, D]
 */
export class Lora<Network extends Module> extends Module {
  /** The factors of each adapted layer. */
  readonly layers = new Map<string, LoraFactors>();
  // `parameters()` does not look into #private fields, which keeps the base's weights out of it.
  readonly #base: Network;
  readonly #factors = new Map<Layer, LoraFactors>();
  #forInference?: Network;
  private readonly rank: number;
  private readonly alpha: number;
  private readonly dropout: number;

  constructor({
    base,
    targets,
    rank = 16,
    alpha = 32,
    dropout = 0,
    nameOf = (path) => path,
    seed,
  }: LoraOptions<Network>) {
    super();
    expectCounts('Lora', { rank });
    expectWeights('Lora', { alpha });
    expectDropout('Lora', dropout);
    const selected = selectLayers(base, targets);
    if (new Set(selected.map(([path]) => nameOf(path))).size < selected.length)
      throw new RangeError('Lora: nameOf must give each layer a name of its own.');
    const rng = new Rng(seed);
    for (const [path, layer] of selected) {
      const [outputs, inputs] = layer.weight.shape;
      const factors = {
        lora_A: parameter([rank, inputs], () => rng.uniform(-1, 1) / Math.sqrt(inputs)),
        lora_B: parameter([outputs, rank], 0),
      };
      this.layers.set(nameOf(path), factors);
      this.#factors.set(layer, factors);
    }
    this.#base = base;
    this.rank = rank;
    this.alpha = alpha;
    this.dropout = dropout;
  }

  /** The base's `forward`, with the updates. */
  forward<Inputs, Outputs>(
    this: Lora<Network & { forward(inputs: Inputs, ctx?: Context): Outputs }>,
    inputs: NoInfer<Inputs>,
    ctx?: Context,
  ): Outputs {
    return this.adapted(ctx).forward(inputs, ctx);
  }

  /**
   * The base with the updates, for its other methods. It shares all weights, and needs no disposing. In training it
   * holds one draw of the dropout.
   */
  adapted(ctx?: Context): Network {
    if (ctx?.training && this.dropout > 0) return this.withUpdates(ctx);
    this.#forInference ??= this.withUpdates();
    return this.#forInference;
  }

  /** A decoder's adapter as the files that PEFT's `PeftModel.from_pretrained` reads from a folder, by their names. */
  toPeft(this: Lora<Llama>): Promise<PeftFiles> {
    const layers = namedModules(this.#base).flatMap(([path, layer]) => {
      const factors = this.#factors.get(layer as Layer);
      return factors ? [{ path, ...factors }] : [];
    });
    return peftFiles(this.#base, layers, { r: this.rank, lora_alpha: this.alpha, lora_dropout: this.dropout });
  }

  private withUpdates(ctx?: Context): Network {
    const replacements = [...this.#factors].map(([layer, { lora_A, lora_B }]) => {
      // A layer that runs again in the backward pass must draw the same mask.
      const seed = ctx?.rng.seed();
      const forward = <T extends tf.Tensor>(x: T): T =>
        tidy(() => {
          const reduced = linear(dropout(x, this.dropout, ctx && { ...ctx, rng: new Rng(seed) }), lora_A); // [..., rank]
          const update = linear(tf.mul(reduced, this.alpha / this.rank), lora_B); // [..., Out]
          // `tf.add` would keep both of its terms for the backward pass.
          return isStoredLinear(layer)
            ? layer.forwardThen(x, { residual: update })
            : tf.add<T>(layer.forward(x), update);
        });
      return [layer, Object.assign(viewOf(layer), layer, { forward })] as const;
    });
    return replaceModules(this.#base, new Map(replacements));
  }
}
