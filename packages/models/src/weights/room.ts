import * as tf from '@tensorflow/tfjs';
import type { Module, WeightType } from '@vtg/core';
import { countOf, countParameters, packedBytes, WEIGHT_TYPES, weightMemory } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { Machine } from './machine.js';
import { storedLayers } from './pretrained-network.js';
import type { StoredLayer } from './stored-layers.js';

/** For the program itself, and for the tensors of a pass. */
const WORKING_BYTES = 250e6;

/** The size of a 32-bit wasm memory, and of the largest array in Node 20. */
const FOUR_GIB = 2 ** 32;

/** Far beyond any real network. Counting stops here, so that a damaged `config.json` cannot hang it. */
const MOST_VARIABLES = 20_000;

/** A network's bytes at one type. */
interface Footprint {
  readonly all: number;
  /** Those in tensors. */
  readonly tensors: number;
  /** Those of the largest matrix. */
  readonly largest: number;
}

/** Says what a network needs and what there is, if that is too little. */
type Shortage = (footprint: Footprint) => [needs: string, has: string] | undefined;

const sizeText = (bytes: number): string =>
  bytes < 1e9
    ? `${Math.round(bytes / 1e6)} MB`
    : `${(bytes / 1e9).toLocaleString('en', { maximumFractionDigits: 2 })} GB`;

/** Measures the networks that these functions would make, without allocating their variables. */
function measure(networks: readonly (() => Module)[]): (dtype: WeightType, isWidened: boolean) => Footprint {
  const layers: StoredLayer[] = [];
  let values = 0;
  for (const create of networks) {
    const listLayers = (): Module => {
      const network = create();
      // A layer that has a weight already is trainable, and counts as a variable.
      layers.push(...[...storedLayers(network).values()].filter(({ weight }) => !weight));
      return network;
    };
    const count = countParameters(listLayers, { values: Infinity, tensors: MOST_VARIABLES });
    if (count.tensors > MOST_VARIABLES)
      throw new VtgError('TOO_LARGE', `the model has more than ${MOST_VARIABLES.toLocaleString('en')} weights.`);
    values += count.values;
  }
  return (networkType, isWidened) => {
    const sizes = layers.map(({ shape, options: { dtype = networkType } }) =>
      isWidened ? 4 * countOf(shape) : packedBytes(shape, dtype),
    );
    const all = sizes.reduce((sum, size) => sum + size, 4 * values);
    return { all, tensors: isWidened ? all : 4 * values, largest: Math.max(0, ...sizes) };
  };
}

function inMemory(part: 'all' | 'tensors', bytes: number | undefined, holder: string): Shortage {
  return (footprint) => {
    const needed = footprint[part] + WORKING_BYTES;
    if (bytes === undefined || needed <= bytes) return undefined;
    return [`${sizeText(needed)} of memory`, `${holder} ${sizeText(bytes)}`];
  };
}

function inOneMatrix(bytes: number | undefined, holder: string): Shortage {
  return ({ largest }) =>
    bytes === undefined || largest <= bytes
      ? undefined
      : [`${sizeText(largest)} for one matrix`, `${holder} ${sizeText(bytes)}`];
}

/** Refuses networks that the machine or the backend cannot hold together, and names the most exact type that would fit. */
export function expectRoomFor(
  networks: readonly (() => Module)[],
  dtype: WeightType,
  memory?: Machine['memory'],
): void {
  const footprintAt = measure(networks);
  const { hold, limit } = weightMemory();
  const { device } = tf.backend() as { device?: { limits: { maxStorageBufferBindingSize: number } } };
  const onMachine = [
    inMemory('all', memory?.bytes, `this ${memory?.owner} has`),
    inOneMatrix(FOUR_GIB, 'an array holds at most'),
  ];
  const onBackend = [
    // Our WebGPU kernels split a stored matrix, and tfjs's own cannot.
    inOneMatrix(hold ? undefined : device?.limits.maxStorageBufferBindingSize, "this GPU's buffers hold at most"),
    inMemory('all', limit, 'the wasm kernels can address'),
    inMemory('tensors', tf.getBackend() === 'wasm' ? FOUR_GIB : undefined, 'the tensor heap holds'),
    ...onMachine,
  ];
  const shortageOf = (limits: readonly Shortage[], footprint: Footprint): ReturnType<Shortage> =>
    limits.map((check) => check(footprint)).find(Boolean);
  const fitting = (limits: readonly Shortage[], isWidened: boolean): WeightType | undefined =>
    WEIGHT_TYPES.find((type) => !shortageOf(limits, footprintAt(type, isWidened)));

  const shortage = shortageOf(onBackend, footprintAt(dtype, !hold));
  if (!shortage) return;
  const [here, elsewhere] = [fitting(onBackend, !hold), hold ? undefined : fitting(onMachine, false)];
  const remedy = here
    ? `It fits as ${here}: use --dtype ${here}, or the option dtype.`
    : elsewhere
      ? `This backend widens every type to f32. Try ${elsewhere} on the fast kernels: --backend auto, or useFastBackend().`
      : 'No type fits, so choose a smaller model.';
  throw new VtgError(
    'TOO_LARGE',
    `the model needs ${shortage[0]} as ${hold ? dtype : 'f32'}, and ${shortage[1]}. ${remedy}`,
  );
}
