import * as tf from '@tensorflow/tfjs';
import { Module } from '@vtg/core';
import { isUnder } from '@vtg/core/internal';
import { namedModules } from '../replace-modules.js';
import { StoredLayer } from './stored-layers.js';

/** The layers of a network that have a large matrix, by the path of that matrix. */
export const storedLayers = (network: Module): Map<string, StoredLayer> =>
  new Map(
    namedModules(network).flatMap(([path, layer]) => (layer instanceof StoredLayer ? [[`${path}.weight`, layer]] : [])),
  );

/** Whether a path lies under one of these. No prefixes stand for all, as in `freeze`. */
export const isUnderAny = (path: string, prefixes: readonly string[]): boolean =>
  prefixes.length === 0 || prefixes.some((prefix) => isUnder(path, prefix));

/** A network whose large matrices are stored weights. Its parameters are only the rest: norms, biases and positions. */
export abstract class PretrainedNetwork extends Module {
  /** Refuses a part with a stored matrix, of which only the norms and biases would be trained. */
  override unfreeze(...paths: string[]): this {
    for (const [path, { weight }] of storedLayers(this)) {
      if (weight instanceof tf.Variable || !isUnderAny(path, paths)) continue;
      const option = `{ trainable: ${paths.length > 0 ? JSON.stringify(paths) : true} }`;
      throw new RangeError(`unfreeze: ${path} is a stored weight. To train it, load the network with ${option}.`);
    }
    return super.unfreeze(...paths);
  }
}
