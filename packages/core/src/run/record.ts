import { z } from 'zod';
import type { Preset } from '../contracts.js';
import { decodeVersionedJson, encodeVersionedJson } from '../io/versioned-json.js';
import { type ModelCard, modelCardSchema } from '../model/checkpoint.js';
import type { Digests } from './digests.js';
import type { HoldOutUnit } from './hold-out.js';

/** A run's copy of the checkpoint that it started from. */
export const INIT_FILE = 'run-init.safetensors';

/** What a run needs to go on as it began: its `run.json`. */
export interface RunRecord {
  readonly card: ModelCard;
  /** Version 1 had them only in `settings.json`. */
  readonly settings?: Preset;
  /** For a model with stages, those that the run has. */
  readonly stages?: readonly number[];
  readonly holdOut: HoldOutUnit;
  readonly digests: Digests;
  /** The checkpoint that its later stages start from: {@link INIT_FILE}, or in version 1 an absolute path. */
  readonly init?: string;
}

export const sectionsSchema = z.record(z.string(), z.record(z.string(), z.unknown()));

const digest = z.string().optional();

const FORMAT = {
  name: 'record of a run',
  version: 2,
  schema: z.object({
    card: modelCardSchema,
    settings: sectionsSchema.optional(),
    stages: z.array(z.int().min(1)).optional(),
    holdOut: z.enum(['group', 'video']),
    digests: z
      .object({
        annotations: digest,
        ratings: digest,
        features: digest,
        text: digest,
        code: digest,
        init: digest,
        sample: digest,
      })
      .refine(({ features, sample }) => features ?? sample, 'there is none of the data'),
    init: z.string().optional(),
  }),
  migrations: {
    1: ({ dataDigest, ...rest }: Readonly<Record<string, unknown>>) => ({
      ...rest,
      holdOut: 'video',
      digests: { sample: dataDigest },
    }),
  },
};

export const encodeRecord = (record: RunRecord): string => encodeVersionedJson(FORMAT, FORMAT.schema.parse(record));

export const decodeRecord = (text: string): RunRecord => decodeVersionedJson(FORMAT, JSON.parse(text), 'DAMAGED');
