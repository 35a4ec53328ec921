import { parameter } from '@vtg/core';
import { weightMemory } from '@vtg/core/internal';
import pMemoize from 'p-memoize';
import type { ModelFiles } from '../hub/model-files.js';
import { Converter, type NamesOf } from './converter.js';
import { weightHashes } from './files.js';
import { checkDtype, defaultDtype, type LoadOptions } from './options.js';
import { isUnderAny, type PretrainedNetwork, storedLayers } from './pretrained-network.js';
import { expectRoomFor } from './room.js';
import type { Samples } from './sample.js';
import { type Slot, slotsOf } from './slots.js';

/** A kind of network. */
export interface Blueprint<Network> {
  /** Names its converted copies. */
  readonly name: string;
  /** Makes an empty one. */
  create(): Network;
  /** Default: a weight has its own path as its name. */
  readonly namesOf?: NamesOf;
}

/** Makes the empty network: frozen, but for its trainable parts, whose matrices are variables. */
function build<Network extends PretrainedNetwork>(blueprint: Blueprint<Network>, paths?: readonly string[]): Network {
  const network = blueprint.create();
  try {
    if (!paths) return network.freeze();
    for (const [path, layer] of storedLayers(network))
      if (isUnderAny(path, paths)) layer.weight = parameter(layer.shape, 0);
    return network.freeze().unfreeze(...paths);
  } catch (error) {
    network.dispose();
    throw error;
  }
}

async function fillFromFiles(slots: readonly Slot[], converter: Converter): Promise<Samples> {
  const samples: Samples = new Map();
  for (const slot of slots) {
    const bytes = slot.isStored ? weightMemory().allocate(slot.bytes) : new Uint8Array(slot.bytes);
    samples.set(slot.path, await converter.convert(slot, (part, offset) => bytes.set(part, offset)));
    slot.fill(bytes);
  }
  return samples;
}

/**
 * Checks the options, and that there is room for the network, with no download.
 *
 * @returns What makes the network and fills it: from a converted copy if there can be one, or else from the files.
 */
export function planLoading<Network extends PretrainedNetwork>(
  blueprint: Blueprint<Network>,
  files: ModelFiles,
  { dtype = defaultDtype(), trainable = false, signal }: LoadOptions = {},
): () => Promise<{ network: Network; samples: Samples }> {
  checkDtype(dtype);
  const { name, namesOf = (path) => [path] } = blueprint;
  const paths = trainable === true ? [] : trainable && trainable.length > 0 ? trainable : undefined;
  expectRoomFor([() => build(blueprint, paths)], dtype, files.machine?.memory);

  return async () => {
    signal?.throwIfAborted();
    const network = build(blueprint, paths);
    try {
      const slots = slotsOf(network, dtype);
      const converter = pMemoize(() => Converter.open(files, slots, namesOf, signal));
      const request = { name: `${name}-${dtype}`, slots, converter, hashes: () => weightHashes(files) };
      // Each choice of trainable parts would need a copy of its own.
      const copied = paths ? undefined : await files.machine?.fillFromCopy(request);
      return { network, samples: copied ?? (await fillFromFiles(slots, await converter())) };
    } catch (error) {
      network.dispose();
      throw error;
    }
  };
}

/** Makes a network and fills it. */
export async function loadNetwork<Network extends PretrainedNetwork>(
  blueprint: Blueprint<Network>,
  files: ModelFiles,
  options?: LoadOptions,
): Promise<Network> {
  return (await planLoading(blueprint, files, options)()).network;
}
