import { z } from 'zod';
import type { FeatureSource } from '../contracts.js';
import type { Preprocessing } from '../data/preprocess.js';
import { dataSchema, encoderSettingsSchema, featureSourceSchema } from '../data/settings.js';
import type { EncoderSettings } from '../encoder-contracts.js';
import { unchanged } from '../io/migrate.js';
import { decodeVersioned, encodeVersioned } from '../io/versioned.js';
import { WEIGHT_TYPES, type WeightType } from '../ops/packing.js';
import type { Weights } from '../train/contracts.js';
import { validate } from '../validate.js';
import { shareableCard } from './shareable.js';

/** All about a model but its weights: how to build it, and what to feed it. */
export interface ModelCard {
  /** Those of its `ModelDefinition`. */
  readonly kind: string;
  readonly version: number;
  readonly options: Readonly<Record<string, unknown>>;
  /** The stage that the weights come from, if it is one before training on queries. They are then only that stage's. */
  readonly stage?: number;
  /** The earlier stages of training that the weights never had, if there are any. */
  readonly skippedStages?: readonly number[];
  /** Its features. Without a `step`, their rows were spread over each video's duration. */
  readonly video: {
    readonly dim: number;
    readonly encoder?: string;
    readonly step?: number;
    /** The pretrained model that made them, by name or folder, and whether from a video's frames or its words. */
    readonly source?: FeatureSource;
    /** Seconds that all but the longest twentieth of the training videos fit in. */
    readonly duration?: number;
    /** How each of the joined kinds of features was opened. */
    readonly parts?: readonly { readonly dim: number; readonly step?: number; readonly array?: string }[];
  };
  readonly text: {
    readonly id: string;
    readonly dim: number;
    /** Tells apart word vectors that share an `id`. */
    readonly fingerprint?: Readonly<Record<string, number>>;
    /** The encoder's name, or its path, of which a checkpoint keeps only the last part; and the array that was read there. */
    readonly location?: string;
    readonly array?: string;
    readonly settings?: EncoderSettings;
    /** The type of a pretrained encoder's weights in training. None means `f32`. */
    readonly dtype?: WeightType;
    /** For token features: digests that tell which sentence each training query's are of. */
    readonly sentences?: Readonly<Record<string, string>>;
    /** What version 1 had in their place: a digest of the text of some training queries, by ID. */
    readonly queries?: Readonly<Record<string, string>>;
  };
  readonly preprocessing: Preprocessing;
}

/** What a model's file holds. */
export interface Checkpoint {
  readonly card: ModelCard;
  readonly weights: Weights;
}

const dim = z.int().min(1);
const step = z.number().positive().optional();
const [name, channels] = [z.string().optional(), z.array(z.number()).optional()];

/** Checks a stored {@link ModelCard}, of any version. */
export const modelCardSchema: z.ZodType<ModelCard> = z.object({
  kind: z.string(),
  version: z.number(),
  options: z.record(z.string(), z.json()),
  stage: z.int().min(1).optional(),
  skippedStages: z.array(z.int().min(1)).optional(),
  video: z.object({
    dim,
    encoder: name,
    step,
    source: featureSourceSchema.optional(),
    duration: step,
    parts: z.array(z.object({ dim, step, array: name })).optional(),
  }),
  text: z.object({
    id: z.string(),
    dim,
    fingerprint: z.record(z.string(), z.number()).optional(),
    sentences: z.record(z.string(), z.string()).optional(),
    queries: z.record(z.string(), z.string()).optional(),
    location: name,
    array: name,
    settings: encoderSettingsSchema.optional(),
    dtype: z.enum(WEIGHT_TYPES).optional(),
  }),
  preprocessing: dataSchema.omit({ crop: true, batchSize: true, byVideo: true }).extend({
    similarity: z.boolean().optional(),
    tokenGrid: z.tuple([dim, dim]).optional(),
    mean: channels,
    scale: channels,
  }),
});

const FORMAT = {
  name: 'checkpoint',
  key: 'vtg.model',
  version: 2,
  // Version 2 adds the checksum and the encoders' settings and type. The paths and words of version 1 are still of use
  // to its owner, so they go only when it is written again.
  migrations: { 1: unchanged },
  schema: modelCardSchema,
};

/** A checkpoint as one safetensors file: the weights under their dotted paths, and the card, less its paths, in its metadata. */
export function encodeCheckpoint({ card, weights }: Checkpoint): Uint8Array {
  // Parsing puts the keys in the schema's order, so that equal cards give equal bytes.
  const ordered = validate('This is not a valid checkpoint', modelCardSchema, shareableCard(card), 'INVALID_ARGUMENT');
  return encodeVersioned(FORMAT, ordered, weights);
}

/** Reads a model's file, without making the model. */
export function decodeCheckpoint(bytes: Uint8Array): Checkpoint {
  const { document, arrays } = decodeVersioned(FORMAT, bytes);
  return { card: document, weights: arrays };
}
