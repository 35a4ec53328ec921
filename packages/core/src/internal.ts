// What only our own packages use. It is no public API, and may change in any release.

export { checkSentences } from './data/sentences.js';
export { encoderSettingsSchema } from './data/settings.js';
export { sha256 } from './data/sha256.js';
export { expectTargets, extendSpan, spanFlags } from './heads/span-losses.js';
export { resolvePath } from './inspect/paths.js';
export { type ArrayFile, openSafetensors, type SafetensorsFile } from './io/array-file.js';
export { expectIntact, withChecksum } from './io/checksum.js';
export { BYTES_PER_FLOAT, countOf, decodeFloats, type FloatType, roundToHalf } from './io/floats.js';
export type { Versioned } from './io/migrate.js';
export { encodeWithHalves } from './io/safetensors.js';
export {
  deepstackBeside,
  fromTokenArrays,
  TOKENS_ARRAY,
  type TokenVectors,
  toTokenArrays,
  withMean,
} from './io/token-arrays.js';
export { decodeVersioned, encodeVersioned, type VersionedFormat } from './io/versioned.js';
export { decodeVersionedJson, encodeVersionedJson, type VersionedJson } from './io/versioned-json.js';
export { expectAnswering, expectTextEncoder, expectVideoEncoder, modelOptions, trainedDtype } from './model/card.js';
export { modelCardSchema } from './model/checkpoint.js';
export { migrateCard, migrateCheckpoint, migrateTrainerState } from './model/migrations.js';
export { windowOptions } from './model/model-index.js';
export { languagePresets, needsLanguageModel } from './model/needs.js';
export { shareableCard } from './model/shareable.js';
export { isLinear } from './nn/linear.js';
export { markMayRest } from './nn/may-rest.js';
export { isUnder } from './nn/module.js';
export { countParameters } from './nn/parameter.js';
export { startQuiet } from './nn/start-quiet.js';
export {
  expectChoice,
  expectCounts,
  expectDropout,
  expectHeads,
  expectShares,
  expectWeights,
  withDefaults,
} from './ops/expect.js';
export type { FusedKernels } from './ops/fused.js';
export { type FusedGradients, registerFusedGradients } from './ops/fused-gradients.js';
export { applyEpilogue, type Epilogue, storedLinear } from './ops/linear.js';
export { missingGradient, WITHOUT_GRADIENT } from './ops/missing-gradients.js';
export { PACKED_ROWS, PACKING_VERSION, packedBytes, packRows, WEIGHT_TYPES } from './ops/packing.js';
export { recomputed } from './ops/recompute.js';
export { ON_A_GPU } from './ops/stored-weight.js';
export { type HeldBytes, type WeightMemory, weightMemory } from './ops/weight-memory.js';
export { writeRows } from './ops/write-rows.js';
export { Ranks } from './ranks/ranks.js';
export { maskOfBatch, meanLength, weighedByCount, wholeCount } from './ranks/whole-batch.js';
export { EVENTS_FILE } from './run/event-log.js';
export { type RunHistory, readHistory, type StageHistory } from './run/history.js';
export { parseSettings } from './run/settings.js';
export { directionOf } from './search/channel.js';
export { CLIP_SECONDS, clipSaliency } from './spans/clip-saliency.js';
export { stepsWithin } from './spans/time-base.js';
export { FIGURES, GRADIENT_NORM, LOSS, LOSSES, RATE } from './train/curves.js';
export { naming, validate } from './validate.js';
