import * as tf from '@tensorflow/tfjs';
import { type Module, StoredWeight, tidy, type WeightType } from '@vtg/core';
import { packedBytes } from '@vtg/core/internal';
import { storedLayers } from './pretrained-network.js';
import type { StoredLayer } from './stored-layers.js';

/** The place of one weight in an empty network. */
export interface Slot {
  readonly path: string;
  /** As in the model's files. */
  readonly shape: readonly number[];
  readonly dtype: WeightType;
  /** Whether it is a stored matrix, or else a float32 variable. */
  readonly isStored: boolean;
  /** The size of its packed bytes. */
  readonly bytes: number;
  /** Takes over those bytes, which must start at a multiple of 4. */
  fill(bytes: Uint8Array): void;
}

function storedSlot(path: string, layer: StoredLayer, networkType: WeightType): Slot {
  const { dtype = networkType, fileShape = layer.shape } = layer.options;
  const fill = (bytes: Uint8Array): void => {
    layer.weight?.dispose();
    layer.weight = new StoredWeight(layer.shape, dtype, bytes);
  };
  return { path, shape: fileShape, dtype, isStored: true, bytes: packedBytes(layer.shape, dtype), fill };
}

function variableSlot(path: string, variable: tf.Variable, shape: readonly number[] = variable.shape): Slot {
  const fill = ({ buffer, byteOffset }: Uint8Array): void =>
    tidy(() => variable.assign(tf.tensor(new Float32Array(buffer, byteOffset, variable.size), variable.shape)));
  return { path, shape, dtype: 'f32', isStored: false, bytes: 4 * variable.size, fill };
}

/** Every weight of a network: its stored matrices, and then its variables. */
export function slotsOf(network: Module, dtype: WeightType): Slot[] {
  const layers = storedLayers(network);
  const variables = network.parameters();
  return [
    ...[...layers].filter(([path]) => !variables[path]).map(([path, layer]) => storedSlot(path, layer, dtype)),
    ...Object.entries(variables).map(([path, one]) => variableSlot(path, one, layers.get(path)?.options.fileShape)),
  ];
}
