import { existsSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, isAbsolute, join } from 'node:path';
import {
  decodeSafetensors,
  type EncoderSettings,
  type FeatureSource,
  isSameEncoder,
  type TextEncoder,
  type WeightType,
} from '@vtg/core';
import {
  encodeWithHalves,
  expectIntact,
  type TokenVectors,
  toTokenArrays,
  WEIGHT_TYPES,
  withChecksum,
} from '@vtg/core/internal';
import { encodeManifest, folderSource, MANIFEST_FILE, type Manifest, readManifest } from '@vtg/core/node';
import { VtgError } from '@vtg/metrics';
import { reopening } from '../encoders/stored.js';
import { isTower } from '../encoders/tower.js';
import { lockFolder } from '../node/lock.js';
import { recallPlace, rememberPlace } from '../node/places.js';
import { writeWholeFile } from '../node/write-file.js';
import type { ExtractOptions } from './contracts.js';

/** File systems take 255 bytes, and the extension and a temporary suffix need some. */
const MOST_NAME_BYTES = 200;

const FEATURE_FILE = /\.(np[yz]|h5|hdf5|safetensors)$/i;

/** An encoder or a tower, as far as a folder records it. */
type Maker = Pick<TextEncoder, 'id' | 'location' | 'settings' | 'dtype'>;

/** Features may be shared, so of a local model's path only the last part is stored. */
function describe(reads: FeatureSource['reads'], maker: Maker, step: number): Manifest {
  const { id, location, settings } = maker;
  const model = location && isAbsolute(location) ? basename(location) : location;
  return {
    encoder: id,
    source: model ? { model, reads, tower: isTower(maker) || undefined, settings } : undefined,
    step,
  };
}

/** How a video's features were made. */
interface Making {
  /** The digest of the input. */
  readonly source: string;
  readonly duration?: number;
  readonly dtype?: WeightType;
  readonly skipSimilar?: boolean;
}

/** The types are listed from the most exact. */
const isLessExact = (type: WeightType, other: WeightType): boolean =>
  WEIGHT_TYPES.indexOf(type) > WEIGHT_TYPES.indexOf(other);

/** How exact a file's features are. The first release wrote neither key, and encoded every frame in float32. */
const exactnessOf = ({ dtype, skipSimilar }: Readonly<Record<string, string>>) => ({
  dtype: WEIGHT_TYPES.find((type) => type === dtype) ?? 'f32',
  skipSimilar: Boolean(skipSimilar),
});

/** A folder that gets one file of features for each video. Each is written atomically. */
export class FeatureFolder {
  constructor(
    readonly path: string,
    private readonly options: Pick<ExtractOptions, 'cache' | 'dtype' | 'skipSimilar'>,
  ) {
    if (existsSync(path) && !statSync(path).isDirectory())
      throw new VtgError('BAD_INPUT', `${path} is a file, but features need a folder.`);
  }

  private file(video: string): string {
    if (/[/\\\p{Cc}]/u.test(video) || Buffer.byteLength(video) > MOST_NAME_BYTES) {
      throw new VtgError(
        'BAD_INPUT',
        `vid ${JSON.stringify(video)} cannot name a file. It must have no slash or control character, and at most ${MOST_NAME_BYTES} bytes.`,
      );
    }
    return join(this.path, `${video}.safetensors`);
  }

  /** What the folder says of its features, or `undefined` if it has none yet. */
  async manifest(): Promise<Manifest | undefined> {
    const names = existsSync(this.path) ? readdirSync(this.path) : [];
    const own = names.find((name) => name.toLowerCase() === MANIFEST_FILE);
    if (own) return readManifest(folderSource(this.path), own);
    const stranger = names.find((name) => FEATURE_FILE.test(name));
    if (!stranger) return undefined;
    throw new VtgError(
      'BAD_INPUT',
      `${this.path} has ${stranger}, and no ${MANIFEST_FILE} says what made it. Choose another --out.`,
    );
  }

  /** What to open so as to add to the folder: the user's choice, in the revision and with the settings that the folder has. */
  async encoderFor<Given>(
    reads: FeatureSource['reads'],
    given?: Given,
    settings?: EncoderSettings,
  ): Promise<ReturnType<typeof reopening<Given>>> {
    const { encoder: id, source } = (await this.manifest()) ?? {};
    const model = source?.reads === reads ? await recallPlace({ id, location: source.model }, this.options) : undefined;
    return reopening({ id, model, settings: source?.settings }, given, settings);
  }

  /** Locks the folder and marks it as holding such features, or throws if it holds others. */
  async claim(reads: FeatureSource['reads'], encoder: Maker, step: number): Promise<Disposable> {
    const lock = await lockFolder(this.path);
    try {
      const stated = await this.manifest();
      // A job that was refused for its size has written nothing, and may come again with a longer step.
      const isUnused = stated?.source?.tower && !readdirSync(this.path).some((name) => FEATURE_FILE.test(name));
      const found = isUnused ? undefined : stated;
      if (found) this.expectSame(found, reads, encoder.id, step);
      else await writeWholeFile(join(this.path, MANIFEST_FILE), encodeManifest(describe(reads, encoder, step)));
      await rememberPlace({ id: found?.encoder ?? encoder.id, location: encoder.location }, this.options);
      return lock;
    } catch (error) {
      lock[Symbol.dispose]();
      throw error;
    }
  }

  private expectSame(found: Manifest, reads: FeatureSource['reads'], encoder: string, step: number): void {
    if (isSameEncoder(found.encoder, encoder) && found.step === step && (found.source?.reads ?? reads) === reads)
      return;
    throw new VtgError(
      'MISMATCH',
      `${this.path} holds features from ${found.encoder ?? 'an unnamed encoder'} with a step of ${found.step ?? '?'} s, but these would be from ${encoder} with ${step} s. Choose another --out.`,
    );
  }

  /** Whether the user has asked for more exact features than those with this metadata. A default asks for nothing. */
  private wantsBetter(metadata: Readonly<Record<string, string>>): boolean {
    const { dtype, skipSimilar } = exactnessOf(metadata);
    return (skipSimilar && this.options.skipSimilar === false) || isLessExact(dtype, this.options.dtype ?? dtype);
  }

  /**
   * How to make a video's features, so that no default leaves them less exact than the file that they replace. There is a
   * `storedDtype` if that file's type is more exact than the encoder's.
   */
  async recipeFor(video: string, encoder: Maker): Promise<{ storedDtype?: WeightType; skipSimilar: boolean }> {
    const { skipSimilar = true } = this.options;
    const old = await readFile(this.file(video))
      .then((bytes) => exactnessOf(decodeSafetensors(bytes).metadata))
      .catch(() => undefined);
    if (!old) return { skipSimilar };
    const storedDtype = isLessExact(encoder.dtype ?? 'f32', old.dtype) ? old.dtype : undefined;
    return { storedDtype, skipSimilar: skipSimilar && old.skipSimilar };
  }

  /**
   * The digest of the input that a video's features were made from, or `undefined` if its file is missing, damaged or
   * less exact than the options ask.
   */
  async sourceOf(video: string): Promise<string | undefined> {
    return readFile(this.file(video))
      .then((bytes) => {
        const file = decodeSafetensors(bytes);
        expectIntact(file);
        return this.wantsBetter(file.metadata) ? undefined : file.metadata.source;
      })
      .catch(() => undefined);
  }

  write(video: string, vectors: TokenVectors, making: Making): Promise<void> {
    const { values, steps, dim, visualTokens } = vectors;
    const tokens = toTokenArrays(vectors);
    const arrays = visualTokens ? tokens : { features: { shape: [steps, dim], values } };
    const stated = Object.entries({ ...making, grid: visualTokens?.grid.join() }).flatMap(([name, value]) =>
      value ? [[name, `${value}`]] : [],
    );
    return writeWholeFile(
      this.file(video),
      encodeWithHalves(arrays, withChecksum(arrays, Object.fromEntries(stated)), Object.keys(tokens)),
    );
  }
}
