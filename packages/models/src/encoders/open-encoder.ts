import type { EncodeOptions, EncoderSettings, FrameEncoder, TextEncoder, TextRole, WeightType } from '@vtg/core';
import { blamingModel } from '../hub/blaming-model.js';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';
import { pixelValues } from '../image/preprocessing.js';
import { isEnglishTokenizer } from '../text/english.js';
import { unitLength } from '../text/pooling.js';
import { extraModule, readTextSettings, type TextSettings } from '../text/sentence-settings.js';
import { readTokenizer, TOKENIZER_FILES } from '../text/tokenizer.js';
import { hasWeights } from '../weights/files.js';
import { checkDtype, expectedDtype } from '../weights/options.js';
import { CALIBRATIONS } from './calibrations.js';
import { digestOfJson } from './digest.js';
import type { Adapter, Networks } from './networks.js';
import { OnDemand } from './on-demand.js';
import { ARCHITECTURES, ownNetworks } from './own-networks.js';
import { type Embedded, TextHalf } from './text-half.js';

/**
 * A pretrained sentence model, or a model of frames and text. Each network is downloaded and loaded when it is first
 * needed. A text past the model's limit is refused.
 */
export interface PretrainedEncoder extends TextEncoder, Partial<Omit<FrameEncoder, keyof TextEncoder>> {
  readonly location: string;
  readonly dtype: WeightType;
  encode(texts: readonly string[]): Promise<Embedded[]>;
  encodePassages(texts: readonly string[], options?: EncodeOptions): Promise<Embedded[]>;
  truncate(text: string, role: TextRole): Promise<string>;
  /** Frees the networks' memory, until they are needed again. */
  unload(): Promise<void>;
}

/** Options of {@link openEncoder}. */
export interface OpenEncoderOptions {
  /** In place of the model's own. */
  readonly settings?: EncoderSettings;
  /**
   * The type in which its matrices are stored: see {@link LoadOptions.dtype}. The default is that of the backend that is
   * active when it is opened, or `int8` if none is. An ONNX export runs in float32.
   */
  readonly dtype?: WeightType;
  /** Awaited before weights are loaded, as to start a backend. */
  readonly prepare?: () => Promise<void>;
  /** @internal Runs the models that have no network here. */
  readonly onnx?: Adapter;
}

/** Why a model cannot run on this package's networks, if it cannot. */
async function obstacleOf(files: ModelFiles, type: string): Promise<string | undefined> {
  if (!ARCHITECTURES.has(type))
    return `its model_type "${type}" is not supported, only ${[...ARCHITECTURES.keys()].join(' and ')}`;
  const extra = await extraModule(files);
  if (extra) return `its ${extra} module is not supported`;
  return (await hasWeights(files)) ? undefined : 'it has no model.safetensors';
}

async function networksOf(files: ModelFiles, dtype: WeightType, { settings, prepare, onnx }: OpenEncoderOptions) {
  if (!(await files.has('config.json'))) throw new Error('a model needs a config.json, and there is none.');
  const type = String((await readJson(files, 'config.json')).model_type);
  const obstacle = await obstacleOf(files, type);
  const adapter = (obstacle || settings?.runtime === 'onnx') && (await onnx?.takes(files)) ? onnx : undefined;
  if (!adapter && obstacle)
    throw new Error(`${obstacle}${onnx ? ', and it has no ONNX export of CLIP or of a sentence model in onnx/' : ''}.`);
  if (!adapter && onnx && settings?.runtime === 'onnx')
    throw new Error('it has no ONNX export in onnx/, which files from vtg 0.1.0 need. Give a folder that has one.');
  for (const file of TOKENIZER_FILES)
    if (!(await files.has(file))) throw new Error(`a model needs a ${file}, and there is none.`);
  // It has megabytes, so it is parsed once for all that needs it.
  const tokenizer = await readJson(files, 'tokenizer.json');
  if (!adapter)
    return { networks: await ownNetworks(files, type, { tokenizer, dtype, prepare }), tokenizer, isAdapted: false };
  const networks = await adapter.open(files);
  const lacking = !networks.pools && settings?.runtime !== 'onnx' && (await extraModule(files));
  if (lacking) throw new Error(`its ${lacking} module is not supported, and its ONNX export leaves that out.`);
  return { networks, tokenizer, isAdapted: true };
}

/**
 * An encoder's ID, and what is known of it. The ID's first digest covers what sets the scale of the cosines, and is the
 * whole ID in files of version 1, so what goes into it must not change. The second covers all that changes a result,
 * except the type of the weights.
 */
async function identify(
  files: ModelFiles,
  networks: Networks,
  tokenizer: Record<string, unknown>,
  settings: TextSettings,
): Promise<Pick<TextEncoder, 'id' | 'calibration' | 'englishOnly'>> {
  const prefixes = [settings.queryPrefix, settings.passagePrefix];
  const preamble = [
    networks.frames?.preprocessing ?? settings.pooling,
    tokenizer,
    ...(prefixes.some(Boolean) ? prefixes : []),
  ];
  const first = await networks.digest(JSON.stringify(preamble));
  const paths = ['config.json', ...TOKENIZER_FILES, ...networks.weights];
  const second = await digestOfJson([first, settings, await Promise.all(paths.map((path) => files.sha256(path)))]);
  const scale = `${networks.name}@${first.slice(0, 12)}`;
  return {
    id: `${scale}-${second.slice(0, 12)}`,
    calibration: CALIBRATIONS.get(scale),
    englishOnly: isEnglishTokenizer(tokenizer),
  };
}

/**
 * Opens BERT as a sentence model, or SigLIP as an encoder of frames and text. Another architecture is refused, and no
 * weight is downloaded yet.
 *
 * @example
 * const encoder = await openEncoder(await openModelFiles('sentence-transformers/all-MiniLM-L6-v2'));
 * const [{ sentence }] = await encoder.encode(['someone opens the door']); // 384 values
 */
export async function openEncoder(files: ModelFiles, options: OpenEncoderOptions = {}): Promise<PretrainedEncoder> {
  checkDtype(options.dtype);
  const opening = <T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> => blamingModel(files, work, signal);
  // Caches are keyed by it before any network is loaded, so it is settled now.
  const dtype = options.dtype ?? (await expectedDtype());
  const { networks, tokenizer, isAdapted } = await opening(() => networksOf(files, dtype, options));
  const settings = await opening(() => readTextSettings(files, networks.positions, options.settings ?? {}));
  const identity = await opening(() => identify(files, networks, tokenizer, settings));

  const textNetwork = new OnDemand((signal) => opening(() => networks.loadText(signal), signal));
  const text = new TextHalf(textNetwork, networks, settings, () => opening(() => readTokenizer(files, tokenizer)));
  const overrides: EncoderSettings = { ...options.settings, ...(isAdapted && { runtime: 'onnx' }) };
  const encoder: PretrainedEncoder = {
    ...identity,
    dim: networks.dim,
    location: files.location,
    dtype: isAdapted ? 'f32' : dtype,
    settings: Object.keys(overrides).length > 0 ? overrides : undefined,
    encode: (texts) => text.encode(texts, 'query'),
    encodePassages: (texts, { signal } = {}) => text.encode(texts, 'passage', signal),
    truncate: (one, role) => text.truncate(one, role),
    hasToken: (word) => text.hasToken(word),
    unload: () => textNetwork.unload(),
  };
  if (!networks.frames) return encoder;

  const { preprocessing, fit, step, load } = networks.frames;
  const frameNetwork = new OnDemand((signal) => opening(() => load(signal), signal));
  return {
    ...encoder,
    size: preprocessing.size,
    fit,
    step,
    async encodeFrames(frames, { signal } = {}) {
      if (frames.length === 0) return [];
      const pixels = frames.map((frame) => pixelValues(frame, preprocessing));
      return (await frameNetwork.run(pixels, signal)).map(unitLength);
    },
    unload: async () => void (await Promise.all([textNetwork.unload(), frameNetwork.unload()])),
  };
}
