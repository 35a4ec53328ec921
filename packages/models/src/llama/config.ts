import { validate } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import { count, unsupported } from '../encoder-config.js';
import { parseRopeScaling, type RopeScalingConfig } from './rope-scaling.js';

const MODEL_TYPES = ['llama', 'qwen2', 'qwen3'] as const;

/** The sizes of a {@link Llama}, by the names of Hugging Face's `config.json`. */
export interface LlamaConfig {
  /** Qwen 2 always has biases for queries, keys and values. Qwen 3 normalises each head's queries and keys. */
  readonly model_type: 'llama' | 'qwen2' | 'qwen3';
  readonly vocab_size: number;
  readonly hidden_size: number;
  readonly intermediate_size: number;
  readonly num_hidden_layers: number;
  readonly num_attention_heads: number;
  readonly num_key_value_heads: number;
  readonly head_dim: number;
  /** The most tokens in one sequence. */
  readonly max_position_embeddings: number;
  readonly rope_theta: number;
  readonly rope_scaling?: RopeScalingConfig;
  /** In Qwen3-VL: how many pairs of a head's channels turn with a token's time, row and column. */
  readonly mrope_section?: readonly number[];
  readonly rms_norm_eps: number;
  /** Whether the embeddings also give the logits. */
  readonly tie_word_embeddings: boolean;
  readonly attention_bias: boolean;
  readonly mlp_bias: boolean;
}

const rope = z
  .looseObject({
    rope_type: z.string().optional(),
    type: z.string().optional(),
    rope_theta: z.number().positive().optional(),
  })
  .nullish();

const schema = z.object({
  vocab_size: count,
  hidden_size: count,
  intermediate_size: count,
  num_hidden_layers: count,
  num_attention_heads: count,
  num_key_value_heads: count.nullish(),
  head_dim: count.nullish(),
  max_position_embeddings: count,
  hidden_act: z.string().default('silu'),
  rms_norm_eps: z.number().positive().default(1e-6),
  rope_theta: z.number().positive().default(10_000),
  rope_scaling: rope,
  rope_parameters: rope,
  tie_word_embeddings: z.boolean().default(false),
  attention_bias: z.boolean().default(false),
  mlp_bias: z.boolean().default(false),
  use_sliding_window: z.boolean().default(false),
  quantization_config: z.unknown().optional(),
});

/** Reads a Hugging Face `config.json`, and refuses whatever {@link Llama} would compute wrongly. */
export function parseLlamaConfig(json: unknown): LlamaConfig {
  const { model_type: type } = Object(json) as { model_type?: unknown };
  const model_type = MODEL_TYPES.find((known) => known === type);
  if (!model_type) {
    throw new VtgError(
      'UNSUPPORTED',
      `the architecture ${JSON.stringify(type)} is not supported, only: ${MODEL_TYPES.join(', ')}.`,
    );
  }
  const { hidden_act, rope_scaling, rope_parameters, use_sliding_window, quantization_config, ...config } = validate(
    'config.json is damaged',
    schema,
    json,
    'MODEL_UNAVAILABLE',
  );
  const positions = rope_scaling ?? rope_parameters;
  const heads = config.num_attention_heads;
  const keyHeads = config.num_key_value_heads ?? heads;
  const headDim = config.head_dim ?? Math.floor(config.hidden_size / heads);
  const fault = [
    hidden_act !== 'silu' && `the activation ${hidden_act}`,
    use_sliding_window && 'sliding-window attention',
    quantization_config && 'quantised weights',
    heads % keyHeads !== 0 && `${heads} heads for ${keyHeads} key heads`,
    (headDim === 0 || headDim % 2 !== 0) && `heads of width ${headDim}`,
  ].find(Boolean);
  if (fault) throw unsupported(String(fault));

  return {
    ...config,
    model_type,
    num_key_value_heads: keyHeads,
    head_dim: headDim,
    rope_theta: positions?.rope_theta ?? config.rope_theta,
    ...parseRopeScaling(positions ?? {}, { ...Object(json), head_dim: headDim }),
    // Transformers ignores these two keys for the other architectures.
    attention_bias: config.attention_bias && model_type !== 'qwen2',
    mlp_bias: config.mlp_bias && model_type === 'llama',
  };
}

/** The name that a layer or a weight of a {@link Llama} has in a checkpoint, where `model` lies at `modelPath`. */
export const checkpointName = (path: string, modelPath = 'model'): string => path.replace(/^model(?=\.)/, modelPath);
