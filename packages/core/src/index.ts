/**
 * Ops, layers, the parts of grounding heads, training and checkpoints, and the contracts that join them.
 *
 * @packageDocumentation
 */

export type {
  Batch,
  Extras,
  FeatureSource,
  FeatureStore,
  Features,
  Figures,
  FileSource,
  FindOptions,
  Found,
  Grounder,
  GroundingModel,
  HeldOut,
  IndexOptions,
  JoinedWindows,
  Losses,
  ModelDefinition,
  ModelInputs,
  ModelMigration,
  ModelNeeds,
  Preset,
  Stage,
  StageModel,
  StepTokens,
  Tokens,
  Trainable,
  VideoBatch,
  VideoIndex,
  WindowAnswers,
} from './contracts.js';
export { type GroundingDataOptions, groundingData, type VideoDataOptions, videoData } from './data/batches.js';
export {
  type CheckedExamples,
  checkExamples,
  type Example,
  type Sources,
  type VideoExample,
  videoExamples,
} from './data/examples.js';
export { openGlove } from './data/glove.js';
export { type Preprocessing, preprocess } from './data/preprocess.js';
export { type DataSettings, dataSettings, type Normalization } from './data/settings.js';
export { similarity } from './data/similarity.js';
export { joinFeatures } from './data/timeline.js';
export { padTokens } from './data/tokens.js';
export type {
  Chat,
  EncodedText,
  EncodeOptions,
  EncoderSettings,
  FrameEncoder,
  LanguageModel,
  SpeechSegment,
  TextEncoder,
  TextRole,
  TranscribeOptions,
  Transcriber,
  TranscriptPart,
} from './encoder-contracts.js';
export { ContextQueryAttention, type ContextQueryAttentionOptions } from './heads/context-query-attention.js';
export { FeatureEncoder, type FeatureEncoderOptions } from './heads/feature-encoder.js';
export { InputProjection, type InputProjectionOptions } from './heads/input-projection.js';
export type {
  Fuser,
  FuserInputs,
  FuserLogits,
  Fusion,
  Pair,
  Proposals,
  SpanLogits,
  SpanPredictor,
  Targets,
} from './heads/parts.js';
export { QueryFusion } from './heads/query-fusion.js';
export { type ContentOptions, SimilarityInput, type SimilarityInputOptions } from './heads/similarity-input.js';
export { boundaryLoss, highlightLoss } from './heads/span-losses.js';
export { SpanModel, type SpanModelOptions } from './heads/span-model.js';
export { VslNet, type VslNetOptions, vslnet } from './heads/vslnet.js';
export { VslNetFuser, type VslNetFuserOptions } from './heads/vslnet-fuser.js';
export { VslNetPredictor } from './heads/vslnet-predictor.js';
export { type Capture, type Captured, type CaptureOptions, capture } from './inspect/capture.js';
export { type SummaryOptions, summarize } from './inspect/summary.js';
export { captureTraces, type Trace, type TraceOptions } from './inspect/traces.js';
export { decodeSafetensors, encodeSafetensors, type Safetensors } from './io/safetensors.js';
export { type FitCardOptions, fitModelCard } from './model/card.js';
export { type Checkpoint, decodeCheckpoint, encodeCheckpoint, type ModelCard } from './model/checkpoint.js';
export { isSameEncoder } from './model/encoder-id.js';
export {
  type CreateModelOptions,
  createModel,
  findAll,
  type LoadModelOptions,
  loadModel,
  type Model,
} from './model/model.js';
export type { ModelIndexOptions } from './model/model-index.js';
export { type AsLayerOptions, asLayer } from './nn/as-layer.js';
export { AttentionPool, type AttentionPoolOptions } from './nn/attention-pool.js';
export { Conv1d, type Conv1dOptions, DepthwiseConv1d, type DepthwiseConv1dOptions } from './nn/convolution.js';
export { Embedding, type EmbeddingOptions } from './nn/embedding.js';
export { LayerNorm, type LayerNormOptions } from './nn/layer-norm.js';
export { Linear, type LinearOptions } from './nn/linear.js';
export { Lstm, type LstmOptions } from './nn/lstm.js';
export { Mlp, type MlpOptions } from './nn/mlp.js';
export { type HostArray, isModule, Module, type Seeded } from './nn/module.js';
export {
  MultiheadAttention,
  type MultiheadAttentionInputs,
  type MultiheadAttentionOptions,
} from './nn/multihead-attention.js';
export { parameter, xavier } from './nn/parameter.js';
export { PositionalEncoding, type PositionalEncodingOptions, type Positions } from './nn/positional-encoding.js';
export { TransformerDecoderLayer } from './nn/transformer-decoder-layer.js';
export { TransformerEncoderLayer } from './nn/transformer-encoder-layer.js';
export type { Positioned, TransformerEncoderLayerOptions } from './nn/transformer-layer.js';
export { type Activation, activate, gatedSilu, gelu, relu, sigmoid, silu, tanh } from './ops/activations.js';
export { type AttentionInputs, attention } from './ops/attention.js';
export { characteristicFunction } from './ops/characteristic.js';
export type { Context } from './ops/context.js';
export { conv1d, depthwiseConv1d } from './ops/convolution.js';
export { addDropout, dropout } from './ops/dropout.js';
export { embedding, type Ids } from './ops/embedding.js';
export { expectShapes } from './ops/expect.js';
export { type Differentiated, gradients } from './ops/gradients.js';
export { layerNorm, rmsNorm } from './ops/layer-norm.js';
export { linear } from './ops/linear.js';
export {
  binaryCrossEntropy,
  crossEntropy,
  type FocalLossOptions,
  focalLoss,
  klDivergence,
  meanSquaredError,
} from './ops/losses.js';
export { type LstmWeights, lstm } from './ops/lstm.js';
export { type MarginRankingLossOptions, marginRankingLoss } from './ops/margin-ranking-loss.js';
export { Mask } from './ops/mask.js';
export type { WeightType } from './ops/packing.js';
export type { RankRows } from './ops/placement.js';
export { maxPool, meanPool, poolBlocks } from './ops/pooling.js';
export { Rng } from './ops/rng.js';
export { type RopeScaling, rope, ropeTable } from './ops/rope.js';
export { concatSequences, padSequences, type Sequence, type Vectors, zeroPadding } from './ops/sequence.js';
export { sinePositions } from './ops/sine-positions.js';
export { logSoftmax, softmax } from './ops/softmax.js';
export { spanMax } from './ops/span-max.js';
export { stopGradient } from './ops/stop-gradient.js';
export { StoredWeight } from './ops/stored-weight.js';
export { tidy } from './ops/tidy.js';
export type { RankGroup } from './ranks/group.js';
export { drawRows, stackedContext, wholeBatch, wholeMean } from './ranks/whole-batch.js';
export type {
  NeededInputs,
  RunEpoch,
  RunFiles,
  RunStore,
  TrainedRun,
  TrainingInputs,
  TrainModelOptions,
} from './run/contracts.js';
export { trainModel } from './run/train-model.js';
export { type Calibration, defaultMinScore } from './search/calibration.js';
export type { CalibrationLabel } from './search/calibration-labels.js';
export type { Channel } from './search/channel.js';
export { type CalibrationOptions, fitCalibration } from './search/fit-calibration.js';
export { type MatchedMoment, scoredBySimilarity, similarityGrounder } from './search/similarity-grounder.js';
export { type WindowOptions, windowed } from './search/windowed.js';
export { fromCenterWidth, toCenterWidth } from './sets/center-width.js';
export { hungarianMatch } from './sets/hungarian-match.js';
export { giouLoss, pairwiseGiou, pairwiseL1, spanL1Loss } from './sets/set-losses.js';
export { type MomentSet, SetModel } from './sets/set-model.js';
export { type HostLogits, toBoundaries } from './spans/boundaries.js';
export { type Boundaries, type DecodeOptions, type Decoding, decodeSpans } from './spans/decode.js';
export { type StepSpan, type TimeBase, toSeconds, toSteps } from './spans/time-base.js';
export { AdamW, type AdamWOptions, type AdamWState } from './train/adamw.js';
export type {
  EpochRecord,
  PlannedBatch,
  TrainerState,
  TrainingData,
  UpdateRecord,
  Weights,
} from './train/contracts.js';
export { type ParameterGroup, type TrainerSettings, trainerSettings } from './train/settings.js';
export { decodeTrainerState, encodeTrainerState } from './train/state-file.js';
export { type Progress, type TrainOptions, train } from './train/train.js';
