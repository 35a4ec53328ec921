import type { RopeScaling } from '@vtg/core';
import { validate } from '@vtg/core/internal';
import { z } from 'zod';
import { count, unsupported } from '../encoder-config.js';

/** How a model stretches its rotary positions over a longer context, by the names of `config.json`'s `rope_scaling`. */
export type RopeScalingConfig =
  | { readonly rope_type: 'linear'; readonly factor: number }
  | {
      readonly rope_type: 'llama3';
      readonly factor: number;
      readonly low_freq_factor: number;
      readonly high_freq_factor: number;
      readonly original_max_position_embeddings: number;
    }
  | {
      readonly rope_type: 'yarn';
      readonly factor: number;
      readonly attention_factor?: number | null;
      readonly mscale?: number | null;
      readonly mscale_all_dim?: number | null;
      readonly beta_fast?: number | null;
      readonly beta_slow?: number | null;
      readonly truncate: boolean;
      readonly original_max_position_embeddings: number;
    }
  | {
      readonly rope_type: 'longrope';
      readonly factor: number;
      readonly attention_factor?: number | null;
      readonly short_factor: readonly number[];
      readonly original_max_position_embeddings: number;
    };

const positive = z.number().positive();
const optional = z.number().nonnegative().nullish();
const stretch = { factor: positive, original_max_position_embeddings: count };

const schemaFor = (headDim: number) =>
  z.discriminatedUnion('rope_type', [
    z.object({ rope_type: z.literal('linear'), factor: positive }),
    z
      .object({ rope_type: z.literal('llama3'), ...stretch, low_freq_factor: positive, high_freq_factor: positive })
      .refine((one) => one.low_freq_factor <= one.high_freq_factor, 'low_freq_factor is above high_freq_factor'),
    z.object({
      rope_type: z.literal('yarn'),
      ...stretch,
      attention_factor: optional,
      mscale: optional,
      mscale_all_dim: optional,
      beta_fast: optional,
      beta_slow: optional,
      truncate: z.boolean().default(true),
    }),
    z.object({
      rope_type: z.literal('longrope'),
      ...stretch,
      attention_factor: optional,
      short_factor: z.array(positive).length(headDim / 2),
    }),
  ]);

/**
 * Reads `rope_scaling` or `rope_parameters`.
 *
 * Two types change the angles of earlier tokens once a text passes some length, which would falsify cached keys. So they
 * load with that length as their context: `dynamic`, which until then is not scaled, and `longrope`.
 *
 * @returns The fields of the configuration that the scaling sets. They enter the model's ID, so there are none without one.
 */
export function parseRopeScaling(
  given: Readonly<Record<string, unknown>>,
  model: { head_dim: number; max_position_embeddings: number } & Readonly<Record<string, unknown>>,
): { rope_scaling?: RopeScalingConfig; max_position_embeddings?: number } {
  const type = given.rope_type ?? given.type ?? 'default';
  if (type === 'default') return {};
  if ((given.partial_rotary_factor ?? model.partial_rotary_factor ?? 1) !== 1)
    throw unsupported('rotary positions on only a part of each head');
  if (type === 'dynamic') return {};
  if (!['linear', 'llama3', 'yarn', 'longrope'].includes(type as string))
    throw unsupported(`${type} scaling of its rotary positions`);

  const most = model.max_position_embeddings;
  const original = model.original_max_position_embeddings ?? given.original_max_position_embeddings ?? most;
  const factor = given.factor ?? (type === 'yarn' || type === 'longrope' ? most / Number(original) : undefined);
  const rope_scaling = validate(
    "config.json's rope_scaling is damaged",
    schemaFor(model.head_dim),
    { ...given, rope_type: type, factor, original_max_position_embeddings: original },
    'MODEL_UNAVAILABLE',
  );
  return type === 'longrope'
    ? { rope_scaling, max_position_embeddings: Math.min(most, Number(original)) }
    : { rope_scaling };
}

type Scaled<Type> = Extract<RopeScalingConfig, { rope_type: Type }>;

/** The divisor of a frequency that is slowed by `factor` for this share, from 0 to 1, and for the rest stays. */
function blend(share: number, factor: number): number {
  const slowed = Math.min(Math.max(share, 0), 1);
  return 1 / (1 - slowed + slowed / factor);
}

/** Llama 3.1 slows the pairs that turn only a few times in the original context, and keeps those that turn often. */
function llama3(config: Scaled<'llama3'>, headDim: number, base: number): RopeScaling {
  const { low_freq_factor: low, high_freq_factor: high } = config;
  const divisors = Array.from({ length: headDim / 2 }, (_, pair) => {
    const turns = (config.original_max_position_embeddings * base ** ((-2 * pair) / headDim)) / (2 * Math.PI);
    return turns >= high ? 1 : blend((high - turns) / (high - low), config.factor);
  });
  return { divisors };
}

/** YaRN (Peng et al., 2023) does so along a ramp over the pairs, and sharpens the attention. */
function yarn(config: Scaled<'yarn'>, headDim: number, base: number): RopeScaling {
  const { factor, mscale, mscale_all_dim, truncate } = config;
  const pairWith = (turns: number): number =>
    (headDim * Math.log(config.original_max_position_embeddings / (2 * Math.PI * turns))) / (2 * Math.log(base));
  const [fast, slow] = [pairWith(config.beta_fast || 32), pairWith(config.beta_slow || 1)];
  const first = Math.max(truncate ? Math.floor(fast) : fast, 0);
  const last = Math.min(truncate ? Math.ceil(slow) : slow, headDim - 1);
  const gain = (weight: number): number => (factor <= 1 ? 1 : 1 + 0.1 * weight * Math.log(factor));
  return {
    divisors: Array.from({ length: headDim / 2 }, (_, pair) => blend((pair - first) / (last - first || 0.001), factor)),
    magnitude: config.attention_factor ?? (mscale && mscale_all_dim ? gain(mscale) / gain(mscale_all_dim) : gain(1)),
  };
}

/** LongRoPE (Ding et al., 2024) states a divisor for each pair. */
function longrope({ factor, short_factor, attention_factor, ...config }: Scaled<'longrope'>): RopeScaling {
  const gain = factor <= 1 ? 1 : Math.sqrt(1 + Math.log(factor) / Math.log(config.original_max_position_embeddings));
  return { divisors: short_factor, magnitude: attention_factor ?? gain };
}

/** What `ropeTable` takes for a model's scaling. */
export function ropeScalingOf(config: RopeScalingConfig, headDim: number, base: number): RopeScaling {
  if (config.rope_type === 'linear') return { divisors: new Array(headDim / 2).fill(config.factor) };
  if (config.rope_type === 'llama3') return llama3(config, headDim, base);
  return config.rope_type === 'yarn' ? yarn(config, headDim, base) : longrope(config);
}
