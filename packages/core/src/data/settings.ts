import { z } from 'zod';
import type { EncoderSettings } from '../encoder-contracts.js';
import { MOST_DECODED_STEPS } from '../spans/decode.js';
import { validate } from '../validate.js';

/**
 * - `video`: subtract each video's own mean, then scale each channel to unit variance over the training set.
 * - `channel`: standardise each channel over the training set.
 * - `unit`: scale each row to unit length.
 */
export type Normalization = 'video' | 'channel' | 'unit' | 'none';

/** How features and queries become batches. */
export interface DataSettings {
  /** Default `'video'`. On raw CLIP features, a model learns to ignore the video. */
  readonly normalize: Normalization;
  /** Longer videos are pooled to this many steps. Default 128. */
  readonly maxSteps: number;
  /** Longer queries are refused. Default 128. */
  readonly maxTokens: number;
  /** Sets all features to zero, to show what the data set's bias alone achieves. Default false. */
  readonly videoBlind: boolean;
  /** Whether the model is given the query-clip similarity. Default `'auto'`: if both come from one encoder. */
  readonly similarity: boolean | 'auto';
  /** The chance that a training video is cut down at random around its spans. Default 0.5. */
  readonly crop: number;
  /** The examples in one batch. Default 16. */
  readonly batchSize: number;
  /** Keeps a video's queries in one batch and under one crop, so that a model can share work. Default false. */
  readonly byVideo: boolean;
}

export const dataSchema = z.strictObject({
  normalize: z.enum(['video', 'channel', 'unit', 'none']).default('video'),
  maxSteps: z.int().min(1).max(MOST_DECODED_STEPS).default(128),
  maxTokens: z.int().min(1).default(128),
  videoBlind: z.boolean().default(false),
  similarity: z.literal(['auto', true, false]).default('auto'),
  crop: z.number().min(0).max(1).default(0.5),
  batchSize: z.int().min(1).default(16),
  byVideo: z.boolean().default(false),
});

/** Checks the settings that are given, and fills in the rest. */
export function dataSettings(given: Partial<DataSettings> = {}): DataSettings {
  return validate('The data settings are wrong', dataSchema, given);
}

/** Checks stored {@link EncoderSettings}. */
export const encoderSettingsSchema: z.ZodType<EncoderSettings> = z.strictObject({
  pooling: z.enum(['mean', 'cls', 'lasttoken', 'max']).optional(),
  maxTokens: z.int().min(1).optional(),
  queryPrefix: z.string().optional(),
  passagePrefix: z.string().optional(),
  lowerCase: z.boolean().optional(),
  runtime: z.literal('onnx').optional(),
});

export const featureSourceSchema = z.strictObject({
  model: z.string().min(1),
  reads: z.enum(['frames', 'words']),
  tower: z.literal(true).optional(),
  settings: encoderSettingsSchema.optional(),
});
