import { VtgError } from '@vtg/metrics';
import { digestOfJson } from '../encoders/digest.js';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson, readOptionalJson } from '../hub/read.js';
import { parseNormalization, settingsOver } from '../image/preprocessing.js';
import type { MarkedChat } from '../llama/chat.js';
import { LoadedModel, loadDecoder } from '../llama/language-model.js';
import { weightHashes } from '../weights/files.js';
import { loadNetwork } from '../weights/load.js';
import type { LoadOptions } from '../weights/options.js';
import type { Architecture, Family, Processor } from './family.js';
import { expectMarkers, type VideoLanguageModel, videoPrompt } from './prompt.js';
import { qwen3Vl } from './qwen3-vl.js';
import { smolVlm } from './smolvlm.js';
import type { TowerSettings, VisionTower } from './vision-tower.js';

const FAMILIES = new Map<unknown, Family>([
  ['smolvlm', smolVlm],
  ['qwen3_vl', qwen3Vl],
]);

/** Where Transformers looks for a video processor's settings, in its order: a file, and the key in it if there is one. */
const PROCESSOR_PLACES = [
  { file: 'processor_config.json', key: 'video_processor' },
  { file: 'video_preprocessor_config.json' },
  { file: 'preprocessor_config.json' },
];

async function readProcessor(files: ModelFiles): Promise<Processor> {
  for (const { file, key } of PROCESSOR_PLACES) {
    const json = await readOptionalJson(files, file);
    const given = key ? json?.[key] : json;
    if (given) return { file, settings: settingsOver({ image_mean: 0.5, image_std: 0.5 }, given) };
  }
  throw new VtgError('MODEL_UNAVAILABLE', 'it has no video_preprocessor_config.json or preprocessor_config.json.');
}

/** Whether a model is of a family that reads video. It looks only at the configuration. */
export async function isVideoLanguageModel(files: ModelFiles): Promise<boolean> {
  return FAMILIES.has((await readJson(files, 'config.json')).model_type);
}

/** Reads all but the tokenizer and the weights. */
async function describe(files: ModelFiles): Promise<Architecture & TowerSettings & { type: string }> {
  const json = await readJson(files, 'config.json');
  const family = FAMILIES.get(json.model_type);
  if (!family) {
    const known = [...FAMILIES.keys()].join(', ');
    throw new VtgError(
      'UNSUPPORTED',
      `the architecture ${JSON.stringify(json.model_type)} is not supported for video, only: ${known}.`,
    );
  }
  const processor = await readProcessor(files);
  const architecture = family(json, processor);
  const normalization = parseNormalization(processor.settings, processor.file);
  const sizes = Object.entries(architecture.tower.config).sort(([a], [b]) => (a < b ? -1 : 1));
  const digest = await digestOfJson([sizes, normalization, await weightHashes(files)]);
  const type = String(json.model_type);
  return { ...architecture, type, normalization, id: `${type}@${digest.slice(0, 12)}` };
}

/** What a model's configuration tells of its tower: its `id`, the width of its tokens and their layout. */
export async function describeVisionTower(
  files: ModelFiles,
): Promise<{ id: string; dim: number } & Pick<Architecture['tower'], 'deepstack' | 'layoutFor'>> {
  const { id, decoder, tower } = await describe(files);
  return { id, dim: decoder.config.hidden_size, deepstack: tower.deepstack, layoutFor: tower.layoutFor };
}

/**
 * Loads the part of SmolVLM2 or Qwen3-VL that turns frames into visual tokens onto the active backend, frozen. A model
 * that is not supported, or is too large, is refused before any weight is fetched.
 */
export async function loadVisionTower(files: ModelFiles, options?: LoadOptions): Promise<VisionTower> {
  const { type, tower, id, normalization } = await describe(files);
  const create = (): VisionTower => tower.create({ id, normalization });
  return loadNetwork({ name: `${type}-vision`, create, namesOf: (path) => [`${tower.path}.${path}`] }, files, options);
}

/**
 * Loads the language model of SmolVLM2 or Qwen3-VL onto the active backend, frozen. It reads the tokens of the same
 * model's {@link loadVisionTower | tower}.
 *
 * @example
 * const files = await openModelFiles('HuggingFaceTB/SmolVLM2-256M-Video-Instruct');
 * const [tower, model] = [await loadVisionTower(files), await loadVideoLanguageModel(files)];
 * const size = tower.frameSize({ width: 1280, height: 720 }, 1);
 * const black = new Uint8Array(3 * size.width * size.height);
 * const prompt = model.prompt(await tower.encode([{ ...size, pixels: black, time: 0 }]));
 * const inputIds = [...prompt.inputIds, ...prompt.ask('What is shown?')];
 * const { lastHiddenState } = model.decoder.forward({ inputIds, videos: prompt.videos }); // [N, hidden_size]
 */
export async function loadVideoLanguageModel(files: ModelFiles, options?: LoadOptions): Promise<VideoLanguageModel> {
  const { type, id: towerId, ...architecture } = await describe(files);
  const check = (chat: MarkedChat): void => expectMarkers(chat, architecture.layout);
  const plan = { ...architecture.decoder, name: `${type}-text`, multimodal: true, check };
  const { id, dtype, decoder, chat } = await loadDecoder(plan, files, options);
  const prompt: VideoLanguageModel['prompt'] = (video, { duration } = {}) =>
    videoPrompt({ ...architecture, towerId, chat }, video, duration);
  const towerDim = decoder.config.hidden_size;
  return Object.assign(new LoadedModel(id, files.location, dtype, decoder, chat), { towerId, towerDim, prompt });
}
