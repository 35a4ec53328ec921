import type { Transcriber, WeightType } from '@vtg/core';
import { validate } from '@vtg/core/internal';
import { z } from 'zod';
import { digestOfJson } from '../encoders/digest.js';
import type { Network } from '../encoders/networks.js';
import { OnDemand } from '../encoders/on-demand.js';
import { blamingModel } from '../hub/blaming-model.js';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson, readOptionalJson } from '../hub/read.js';
import { buildTokenizer, TOKENIZER_FILES } from '../text/tokenizer.js';
import { weightHashes } from '../weights/files.js';
import { checkDtype, expectedDtype, type LoadOptions } from '../weights/options.js';
import { parseWhisperConfig } from './config.js';
import { EncodedWindow, type SpeechModel } from './encoded-window.js';
import { type Reading, recognise } from './guards.js';
import { FRAME, HOP, SAMPLE_RATE } from './log-mel.js';
import { languageCode, parseVocabulary, type Vocabulary } from './vocabulary.js';
import { Whisper } from './whisper.js';
import { type Recogniser, transcribeInWindows } from './windows.js';

/** A pretrained speech model. Its weights are downloaded and loaded when it first meets sound that is not silence. */
export interface PretrainedTranscriber extends Transcriber, Disposable {
  /** What opens this very model again: `owner/model@commit`, a folder or a URL. */
  readonly location: string;
  /** The type of its weights. The `id` covers it. */
  readonly dtype: WeightType;
  /** The codes of the languages that it knows. */
  readonly languages: readonly string[];
  /** Frees the network's memory, until it is needed again. Disposing it does the same. */
  unload(): Promise<void>;
}

/** Options of {@link openTranscriber}. */
export interface OpenTranscriberOptions {
  /**
   * The type in which its matrices are stored: see {@link LoadOptions.dtype}. The default is that of the backend that is
   * active when it is opened, or `int8` if none is.
   */
  readonly dtype?: WeightType;
  /** Awaited before weights are loaded, as to start a backend. */
  readonly prepare?: () => Promise<void>;
}

/** Part of the ID. Raise it with any change that alters a transcript, so that cached ones are made again. */
const METHOD_VERSION = 3;

const preprocessorSchema = z.object({
  sampling_rate: z.literal(SAMPLE_RATE).optional(),
  n_fft: z.literal(FRAME).optional(),
  hop_length: z.literal(HOP).optional(),
});

interface WindowRequest {
  readonly samples: Float32Array;
  readonly reading: Reading;
  readonly signal?: AbortSignal;
}

type Recognised = Awaited<ReturnType<Recogniser>>;

/** Reads the small files, and refuses a model that is not Whisper. */
async function describeWhisper(files: ModelFiles) {
  if (!(await files.has('config.json'))) throw new Error('a model needs a config.json, and there is none.');
  const json = await readJson(files, 'config.json');
  const config = parseWhisperConfig(json);
  for (const file of TOKENIZER_FILES)
    if (!(await files.has(file))) throw new Error(`a model needs a ${file}, and there is none.`);
  const preprocessor = (await readOptionalJson(files, 'preprocessor_config.json')) ?? {};
  validate("its preprocessor_config.json is not Whisper's", preprocessorSchema, preprocessor);
  const generation = { ...json, ...(await readOptionalJson(files, 'generation_config.json')) };
  return { config, vocabulary: parseVocabulary(config, await readJson(files, TOKENIZER_FILES[0]), generation) };
}

async function loadSpeechModel(files: ModelFiles, vocabulary: Vocabulary, options: LoadOptions): Promise<SpeechModel> {
  const tokenizer = await buildTokenizer(files, await readJson(files, TOKENIZER_FILES[0]));
  const textOf = (tokens: readonly number[]): string =>
    tokens.length > 0 ? tokenizer.decode([...tokens], { clean_up_tokenization_spaces: false }) : '';
  const describing = ['[', '(', '*', '♪', '♪♪', '♫']
    .flatMap((mark) => [mark, ` ${mark}`])
    .map((text) => tokenizer.encode(text, { add_special_tokens: false }).ids[0])
    .filter((token) => textOf([token]).trim() !== '');
  return { network: await Whisper.load(files, options), vocabulary, describing: [...new Set(describing)], textOf };
}

function recognising(model: SpeechModel): Network<WindowRequest, Recognised> {
  return {
    async run([{ samples, reading, signal }]) {
      const window = await EncodedWindow.of(model, samples, signal);
      return [await recognise(window, reading).finally(() => window.dispose())];
    },
    dispose: () => model.network.dispose(),
  };
}

/**
 * Opens a Whisper model as a transcriber. Another architecture is refused, and no weight is downloaded yet. Several
 * recordings may be transcribed at once: their windows take turns on one network.
 *
 * @example
 * const transcriber = await openTranscriber(await openModelFiles('openai/whisper-base'));
 * const samples = new Float32Array(transcriber.sampleRate); // One channel, from -1 to 1.
 * for await (const { segments } of transcriber.transcribe([samples])) console.log(segments);
 * await transcriber.unload();
 */
export async function openTranscriber(
  files: ModelFiles,
  options: OpenTranscriberOptions = {},
): Promise<PretrainedTranscriber> {
  checkDtype(options.dtype);
  const dtype = options.dtype ?? (await expectedDtype());
  const { config, vocabulary } = await blamingModel(files, () => describeWhisper(files));
  const hashes = await blamingModel(files, async () => [
    await files.sha256(TOKENIZER_FILES[0]),
    ...(await weightHashes(files)),
  ]);
  const digest = await digestOfJson([METHOD_VERSION, config, vocabulary, [...vocabulary.languages], hashes]);

  async function load(signal?: AbortSignal): Promise<Network<WindowRequest, Recognised>> {
    await options.prepare?.();
    return recognising(await loadSpeechModel(files, vocabulary, { dtype, signal }));
  }
  const network = new OnDemand((signal) => blamingModel(files, () => load(signal), signal));
  return {
    id: `whisper@${digest.slice(0, 24)}-${dtype}`,
    sampleRate: SAMPLE_RATE,
    location: files.location,
    dtype,
    languages: vocabulary.languages.size > 0 ? [...vocabulary.languages.keys()].sort() : ['en'],
    async *transcribe(sound, { signal, ...tags } = {}) {
      const [language, lastLanguage] = [tags.language, tags.lastLanguage].map((tag) =>
        tag === undefined ? undefined : languageCode(vocabulary, tag),
      );
      const recogniser: Recogniser = async (samples, reading) =>
        (await network.run([{ samples, reading, signal }], signal))[0];
      yield* transcribeInWindows(sound, config.max_source_positions, recogniser, { language, lastLanguage, signal });
    },
    unload: () => network.unload(),
    [Symbol.dispose]: () => void network.unload(),
  };
}
