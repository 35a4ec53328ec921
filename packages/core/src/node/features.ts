import { VtgError } from '@vtg/metrics';
import { LRUCache } from 'lru-cache';
import type { FeatureStore } from '../contracts.js';
import { expectUsableValues } from '../data/vectors.js';
import { missing, openCollection, type StoredVectors } from './array-collection.js';

/** Annotations often name a video by its file. */
const VIDEO_EXTENSION = /\.(mp4|m4v|mov|mkv|webm|avi|mpe?g|wmv|flv|m2?ts|ts|3gp|ogv|srt|vtt)$/i;

function bytesOf({ values, visualTokens }: StoredVectors): number {
  return values.byteLength + (visualTokens ? (1 + visualTokens.deepstack.length) * visualTokens.values.byteLength : 0);
}

/** Options of {@link openFeatures}. */
export interface OpenFeaturesOptions {
  /** Seconds from one row to the next, if no `features.json` says so. */
  readonly step?: number;
  /** The array to read, where a file has several. Default: the one in `features.json`, or else the only matrix. */
  readonly array?: string;
  /** The width that every video must have. Default: that of the first one read. */
  readonly dim?: number;
  /** False keeps only the mean of visual tokens, for a model that does not read them. Default true. */
  readonly visualTokens?: boolean;
  /** The most memory that videos read earlier may keep. Default 256 MiB. */
  readonly cacheBytes?: number;
}

/**
 * Opens video features, which are then read on demand. An array is `[T, D]`, or `[T, S, D]` for visual tokens.
 *
 * @param path - A folder with one `.npy`, `.npz`, `.safetensors` or HDF5 file for each video, named after it; or one
 * such file with an entry for each video.
 */
export async function openFeatures(path: string, options: OpenFeaturesOptions = {}): Promise<FeatureStore> {
  if (options.step !== undefined && !(options.step > 0 && Number.isFinite(options.step))) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `${path}: the step must be a positive number of seconds, but is ${options.step}.`,
    );
  }
  const collection = await openCollection(path, options.array);
  const { encoder, source, step = options.step } = collection.manifest;
  const cache = new LRUCache<string, StoredVectors>({
    maxSize: Math.max(options.cacheBytes ?? 2 ** 28, 1),
    sizeCalculation: bytesOf,
  });
  // The rows of a batch ask for their video at the same time, and share one reading of it.
  const loading = new Map<string, Promise<StoredVectors>>();
  let width = options.dim === undefined ? undefined : { dim: options.dim, source: 'the model needs' };

  async function load(video: string): Promise<StoredVectors> {
    if (!collection.has(video)) throw missing(path, `video "${video}"`, collection);
    const { visualTokens, ...rows } = await collection.read(video, true);
    const vectors = visualTokens && options.visualTokens !== false ? { ...rows, visualTokens } : rows;
    expectUsableValues(collection.locate(video), vectors);
    width ??= { dim: vectors.dim, source: `${collection.locate(video)} has` };
    if (vectors.dim !== width.dim) {
      throw new VtgError(
        'MISMATCH',
        `${collection.locate(video)}: the width is ${vectors.dim}, but ${width.source} ${width.dim}.`,
      );
    }
    cache.set(video, vectors);
    return vectors;
  }

  function loadOnce(video: string): Promise<StoredVectors> {
    const reading = loading.get(video) ?? load(video).finally(() => loading.delete(video));
    loading.set(video, reading);
    return reading;
  }

  return {
    location: path,
    encoder,
    source,
    step,
    array: options.array,
    videos: collection.keys,
    async read(name, given) {
      const stem = name.replace(VIDEO_EXTENSION, '');
      const video = !collection.has(name) && collection.has(stem) ? stem : name;
      const vectors = cache.get(video) ?? (await loadOnce(video));
      const duration = given ?? vectors.duration;
      if (step !== undefined) return { ...vectors, encoder, step, duration: duration ?? vectors.steps * step };
      if (duration !== undefined) return { ...vectors, encoder, step: duration / vectors.steps, duration };
      throw new VtgError(
        'BAD_INPUT',
        `video "${video}" has no duration, and ${path} has no step in seconds. One of them is needed.`,
      );
    },
  };
}
