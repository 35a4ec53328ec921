/**
 * Pretrained networks as ordinary modules, filled from Hugging Face's own files.
 *
 * @packageDocumentation
 */

export { type BertConfig, BertModel, type TokenInputs } from './bert.js';
export type { EncoderOutputs } from './encoder-block.js';
export type { EncoderConfig } from './encoder-config.js';
export { type OpenEncoderOptions, openEncoder, type PretrainedEncoder } from './encoders/open-encoder.js';
export type { Embedded } from './encoders/text-half.js';
export { fetchModelFiles } from './hub/browser/open.js';
export type { DownloadProgress, ModelFiles, ModelFilesOptions } from './hub/model-files.js';
export { isModelName } from './hub/name.js';
export { type KeysAndValues, KeyValueCache } from './key-value-cache.js';
export type { LlamaConfig } from './llama/config.js';
export { type GenerateOptions, generate } from './llama/generate.js';
export { loadLanguageModel } from './llama/language-model.js';
export { Llama, type LlamaInputs, type LlamaOutputs } from './llama/llama.js';
export type { PeftFiles } from './llama/peft.js';
export type { PlacedVideo } from './llama/placed-video.js';
export type { RopeScalingConfig } from './llama/rope-scaling.js';
export { Lora, type LoraFactors, type LoraOptions } from './lora.js';
export {
  type PixelInputs,
  type SiglipOutputs,
  type SiglipTextConfig,
  SiglipTextModel,
  type SiglipVisionConfig,
  SiglipVisionModel,
} from './siglip.js';
export { loadVideoLanguageModel, loadVisionTower } from './vlm/load.js';
export type { VideoLanguageModel, VideoPrompt } from './vlm/prompt.js';
export { type TowerOutputs, VisionTower } from './vlm/vision-tower.js';
export type { FrameSize, TimedFrame, VisualTokens } from './vlm/visual-tokens.js';
export type { LoadOptions } from './weights/options.js';
export type { PretrainedNetwork } from './weights/pretrained-network.js';
export type { StoredEmbedding, StoredLayer, StoredLinear } from './weights/stored-layers.js';
export type { WhisperConfig } from './whisper/config.js';
export {
  type OpenTranscriberOptions,
  openTranscriber,
  type PretrainedTranscriber,
} from './whisper/open-transcriber.js';
export { type SoundKeysAndValues, Whisper, type WhisperInputs, type WhisperOutputs } from './whisper/whisper.js';
