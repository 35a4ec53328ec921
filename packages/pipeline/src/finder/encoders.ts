import type { EncodedText, EncoderSettings, FrameEncoder, TextEncoder, WeightType } from '@vtg/core';
import { isVtgError, VtgError } from '@vtg/metrics';
import type { PretrainedEncoder } from '@vtg/models';
import { LRUCache } from 'lru-cache';
import pMemoize from 'p-memoize';
import { DEFAULT_CLIP } from '../encoders/defaults.js';
import type { Tower } from '../encoders/tower.js';
import type { Platform } from './contracts.js';

/** A model's name or folder, or the user's own encoder. */
export type EncoderChoice = string | TextEncoder;

export const readsFrames = (encoder: TextEncoder): encoder is FrameEncoder =>
  typeof (encoder as Partial<FrameEncoder>).encodeFrames === 'function';

/** Whether an error is the fault of the machine, a model or an option, so that every file would meet it. */
export const isSetupFault = (error: unknown): boolean =>
  isVtgError(error, 'SETUP', 'MODEL_UNAVAILABLE', 'INVALID_ARGUMENT');

/** For `catch`: where a model cannot be had, adds what the user can do without it. */
export const advising =
  (advice: string) =>
  (cause: unknown): never => {
    if (!isVtgError(cause, 'MODEL_UNAVAILABLE')) throw cause;
    throw new VtgError(cause.code, `${cause.message} ${advice}`, { cause });
  };

/** Throws a model's failure. One of the user's own may throw anything, as when its service is down, and that is no fault of the input. */
export function blameModel(name: string, cause: unknown, signal?: AbortSignal): never {
  signal?.throwIfAborted();
  if (isVtgError(cause)) throw cause;
  throw new VtgError('MODEL_UNAVAILABLE', `${name} failed: ${Object(cause).message ?? cause}`, { cause });
}

/** Runs an encoder, and blames it for a failure. */
export async function running<T>(
  { id }: Pick<TextEncoder, 'id'>,
  work: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    blameModel(`the encoder ${id}`, cause, signal);
  }
}

/** Throws unless an encoder gave `count` whole vectors. One of the user's own may give anything. */
export function expectVectors(
  { id, dim }: Pick<TextEncoder, 'id' | 'dim'>,
  vectors: unknown,
  count: number,
): Float32Array[] {
  const isWhole = (vector: unknown): boolean =>
    vector instanceof Float32Array && vector.length === dim && vector.every(Number.isFinite);
  if (Array.isArray(vectors) && vectors.length === count && vectors.every(isWhole)) return vectors;
  throw new VtgError(
    'MODEL_UNAVAILABLE',
    `the encoder ${id} must give a Float32Array of ${dim} finite numbers for each frame, and as the sentence of each text.`,
  );
}

/** The same for the sentences of encoded texts. */
export const expectSentences = (encoder: TextEncoder, encoded: unknown, count: number): Float32Array[] =>
  expectVectors(encoder, Array.isArray(encoded) && encoded.map((one) => one?.sentence), count);

/** Throws unless an option is a name or has the fields of an encoder. */
export function expectChoice(option: string, choice: unknown): void {
  const { id, dim, encode } = Object(choice) as Partial<TextEncoder>;
  if (choice === undefined || (typeof choice === 'string' && choice !== '')) return;
  if (typeof id === 'string' && id !== '' && Number.isInteger(dim) && typeof encode === 'function') return;
  throw new VtgError(
    'INVALID_ARGUMENT',
    `${option} must be a model's name or folder, or an encoder: { id, dim, encode }.`,
  );
}

export interface QueryEncoder extends TextEncoder {
  /** As much of a query as the encoder takes. */
  fitted(query: string): Promise<string>;
}

const queryEncoders = new WeakMap<TextEncoder, QueryEncoder>();

/** An encoder for queries. Each video of a search, and each window of a long one, asks for the same, so the latest are kept. */
export function forQueries(encoder: TextEncoder): QueryEncoder {
  const known = queryEncoders.get(encoder) ?? rememberingQueries(encoder);
  queryEncoders.set(encoder, known);
  return known;
}

function rememberingQueries(encoder: TextEncoder): QueryEncoder {
  async function encode(texts: readonly string[]): Promise<EncodedText[]> {
    const encoded = await running(encoder, () => encoder.encode(texts));
    expectSentences(encoder, encoded, texts.length);
    return encoded;
  }
  const latest = new LRUCache<string, EncodedText>({
    max: 64,
    fetchMethod: async (query) => (await encode([query]))[0],
    ignoreFetchAbort: true,
  });
  const truncated = new LRUCache<string, string>({
    max: 64,
    fetchMethod: async (query) => (await encoder.truncate?.(query, 'query')) ?? query,
    ignoreFetchAbort: true,
  });
  return {
    id: encoder.id,
    dim: encoder.dim,
    fitted: (query) => truncated.forceFetch(query),
    encode: async (texts) => (texts.length === 1 ? [await latest.forceFetch(texts[0])] : encode(texts)),
  };
}

/** The pretrained models of one finder, each opened once. Those of the user stay the user's. */
export class Encoders {
  private readonly opened = new Map<string, PretrainedEncoder>();
  private readonly others: Pick<Tower, 'unload'>[] = [];
  private readonly open: Platform['openEncoder'];
  /** The vision tower of a vision-language model. */
  readonly getTower: Platform['openTower'];
  readonly getTranscriber: Platform['openTranscriber'];

  constructor({ openEncoder, openTower, openTranscriber }: Platform) {
    const openOnce: Encoders['open'] = async (model, settings, storedDtype) => {
      const encoder = await openEncoder(model, settings, storedDtype);
      // One model under two names is held in memory once.
      const key = `${encoder.id} ${encoder.dtype}`;
      if (!this.opened.has(key)) this.opened.set(key, encoder);
      return this.opened.get(key) as PretrainedEncoder;
    };
    this.open = pMemoize(openOnce, { cacheKey: JSON.stringify });
    const keep = <T extends Pick<Tower, 'unload'>>(model: T): T => {
      this.others.push(model);
      return model;
    };
    this.getTower = pMemoize((model, dtype) => openTower(model, dtype).then(keep), { cacheKey: JSON.stringify });
    this.getTranscriber = pMemoize((model) => openTranscriber(model).then(keep));
  }

  /** @param storedDtype - The type of earlier work. It is used unless the option `dtype` names one. */
  async get(choice: EncoderChoice, settings: EncoderSettings = {}, storedDtype?: WeightType): Promise<TextEncoder> {
    return typeof choice === 'string' ? this.open(choice, settings, storedDtype) : choice;
  }

  async getForFrames(
    choice: EncoderChoice,
    settings?: EncoderSettings,
    storedDtype?: WeightType,
  ): Promise<FrameEncoder> {
    const encoder = await this.get(choice, settings, storedDtype);
    if (readsFrames(encoder)) return encoder;
    throw new VtgError(
      'MODEL_UNAVAILABLE',
      `${encoder.location ?? encoder.id} reads only text. Frames need a model such as ${DEFAULT_CLIP}, or an encoder with size and encodeFrames.`,
    );
  }

  /** The one with this very ID, if it has been opened. */
  find(id: string): TextEncoder | undefined {
    return [...this.opened.values()].find((encoder) => encoder.id === id);
  }

  async dispose(): Promise<void> {
    for (const encoder of [...this.opened.values(), ...this.others]) await encoder.unload();
  }
}
