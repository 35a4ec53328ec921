import * as tf from '@tensorflow/tfjs';
import { embedding, type Ids, linear, Module, parameter, type StoredWeight, tidy, type WeightType } from '@vtg/core';
import { applyEpilogue, type Epilogue, storedLinear } from '@vtg/core/internal';

/** Marks these layers across copies of this package. */
const BRAND = Symbol.for('vtg.StoredLinear');

/** @internal What the loader must know of a matrix beyond its shape. */
export interface MatrixOptions {
  /** Its type whatever the network's, for a matrix that rounding would harm. */
  readonly dtype?: WeightType;
  /** Its shape in the model's files, if its columns are several axes there. */
  readonly fileShape?: readonly number[];
}

/** A layer of a pretrained network that has one large matrix. */
export abstract class StoredLayer extends Module {
  /** `[rows, columns]`, once the network is loaded. It is a variable only in a part that is loaded as `trainable`. */
  declare weight: StoredWeight | tf.Variable;

  /** @internal */
  constructor(
    readonly shape: readonly [number, number],
    /** @internal */
    readonly options: MatrixOptions = {},
  ) {
    super();
  }

  override dispose(): void {
    super.dispose();
    if (!(this.weight instanceof tf.Variable)) this.weight?.dispose();
  }

  protected loaded(): StoredWeight | tf.Variable {
    if (!this.weight) throw new TypeError('This network is empty. Load it from the files of a model.');
    return this.weight;
  }
}

/** A pretrained network's `torch.nn.Linear`. */
export class StoredLinear extends StoredLayer {
  /** `[outputDim]`. */
  readonly bias?: tf.Variable;

  /** @internal */
  constructor(
    inputDim: number,
    outputDim: number,
    { bias = true, ...options }: MatrixOptions & { bias?: boolean } = {},
  ) {
    super([outputDim, inputDim], options);
    Object.defineProperty(this, BRAND, { value: true });
    if (bias) this.bias = parameter([outputDim], 0);
  }

  /** `[..., inputDim]` to `[..., outputDim]`. */
  forward<T extends tf.Tensor>(x: T): T {
    return linear(x, this.loaded(), this.bias);
  }

  /** @internal Whether an adapter has put its own `forward` on this layer. */
  get isAdapted(): boolean {
    return Object.hasOwn(this, 'forward');
  }

  /** @internal `activation(forward(x)) + residual`, as one kernel where it can be. */
  forwardThen<T extends tf.Tensor>(x: T, { activation, residual }: Omit<Epilogue, 'bias'>): T {
    const weight = this.loaded();
    if (!this.isAdapted && !(weight instanceof tf.Variable))
      return storedLinear(x, weight, { bias: this.bias, activation, residual });
    return tidy(() => applyEpilogue(this.forward(x), { activation, residual }));
  }
}

/** Whether a module is a {@link StoredLinear}, also one from another copy of this package. */
export const isStoredLinear = (module: Module): module is StoredLinear => BRAND in module;

/** A pretrained network's table of tokens. */
export class StoredEmbedding extends StoredLayer {
  /** @internal */
  constructor(count: number, dim: number, options?: MatrixOptions) {
    super([count, dim], options);
  }

  /** `[N]` ids to `[N, dim]`, or `[B, L]` ids to `[B, L, dim]`. */
  forward(ids: readonly number[]): tf.Tensor2D;
  forward(ids: readonly (readonly number[])[]): tf.Tensor3D;
  forward(ids: Ids): tf.Tensor {
    return embedding(this.loaded(), ids);
  }
}
