import { z } from 'zod';

const ARCHITECTURES = ['llama', 'qwen2', 'qwen3'] as const;

/** The shape of a decoder of the Llama family. */
export interface DecoderConfig {
  readonly architecture: (typeof ARCHITECTURES)[number];
  readonly vocabulary: number;
  readonly dim: number;
  readonly hiddenDim: number;
  readonly layers: number;
  readonly heads: number;
  readonly keyHeads: number;
  readonly headDim: number;
  /** The most tokens in one sequence. */
  readonly context: number;
  readonly rotaryBase: number;
  readonly epsilon: number;
  /** Whether the embeddings also give the logits. */
  readonly tied: boolean;
  /** The projections that have a bias. */
  readonly biased: readonly Projection[];
}

const ATTENTION = ['q_proj', 'k_proj', 'v_proj', 'o_proj'] as const;
const MLP = ['gate_proj', 'up_proj', 'down_proj'] as const;

/**
 * The linear maps of one layer, by Hugging Face's names.
 *
 * @useDeclaredType
 */
export type Projection = (typeof ATTENTION | typeof MLP)[number];

const count = z.int().min(1);
const rope = z
  .object({ rope_type: z.string().optional(), type: z.string().optional(), rope_theta: z.number().optional() })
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

/** Reads a Hugging Face `config.json`, and refuses whatever this decoder would compute wrongly. */
export function parseDecoderConfig(json: unknown): DecoderConfig {
  const { model_type: type } = Object(json) as { model_type?: unknown };
  const architecture = ARCHITECTURES.find((known) => known === type);
  if (!architecture)
    throw new Error(`the architecture ${JSON.stringify(type)} is not supported, only: ${ARCHITECTURES.join(', ')}.`);
  const { data: config, error } = schema.safeParse(json);
  if (error) throw new Error(`config.json is damaged: ${error.issues[0].path.join('.')}: ${error.issues[0].message}.`);

  const positions = config.rope_scaling ?? config.rope_parameters;
  const scaling = positions?.rope_type ?? positions?.type ?? 'default';
  const heads = config.num_attention_heads;
  const keyHeads = config.num_key_value_heads ?? heads;
  const unsupported = [
    config.hidden_act !== 'silu' && `the activation ${config.hidden_act}`,
    scaling !== 'default' && `${scaling} scaling of its rotary positions`,
    config.use_sliding_window && 'sliding-window attention',
    config.quantization_config && 'quantised weights',
    heads % keyHeads !== 0 && `${heads} heads for ${keyHeads} key heads`,
  ].find(Boolean);
  if (unsupported) throw new Error(`the model has ${unsupported}, which is not supported.`);

  const attentionBiases = architecture === 'qwen2' ? ATTENTION.slice(0, 3) : config.attention_bias ? ATTENTION : [];
  return {
    architecture,
    vocabulary: config.vocab_size,
    dim: config.hidden_size,
    hiddenDim: config.intermediate_size,
    layers: config.num_hidden_layers,
    heads,
    keyHeads,
    headDim: config.head_dim ?? Math.floor(config.hidden_size / heads),
    context: config.max_position_embeddings,
    rotaryBase: positions?.rope_theta ?? config.rope_theta,
    epsilon: config.rms_norm_eps,
    tied: config.tie_word_embeddings,
    biased: [...attentionBiases, ...(architecture === 'llama' && config.mlp_bias ? MLP : [])],
  };
}

/** `[Out, In]` for each projection. */
export function projectionShapes({
  dim,
  hiddenDim,
  heads,
  keyHeads,
  headDim,
}: DecoderConfig): Record<Projection, [number, number]> {
  return {
    q_proj: [heads * headDim, dim],
    k_proj: [keyHeads * headDim, dim],
    v_proj: [keyHeads * headDim, dim],
    o_proj: [dim, heads * headDim],
    gate_proj: [hiddenDim, dim],
    up_proj: [hiddenDim, dim],
    down_proj: [dim, hiddenDim],
  };
}

export const projectionPath = (layer: number, name: Projection): string =>
  `model.layers.${layer}.${MLP.some((own) => own === name) ? 'mlp' : 'self_attn'}.${name}`;

/** Every weight that the decoder needs, by its name in Hugging Face's files. */
export function weightShapes(config: DecoderConfig): Map<string, number[]> {
  const { vocabulary, dim, headDim } = config;
  const shapes = new Map([
    ['model.embed_tokens.weight', [vocabulary, dim]],
    ['model.norm.weight', [dim]],
  ]);
  if (!config.tied) shapes.set('lm_head.weight', [vocabulary, dim]);
  for (let layer = 0; layer < config.layers; layer++) {
    for (const norm of ['input_layernorm', 'post_attention_layernorm'])
      shapes.set(`model.layers.${layer}.${norm}.weight`, [dim]);
    for (const norm of config.architecture === 'qwen3' ? ['q_norm', 'k_norm'] : [])
      shapes.set(`model.layers.${layer}.self_attn.${norm}.weight`, [headDim]);
    for (const [name, shape] of Object.entries(projectionShapes(config)) as [Projection, number[]][]) {
      shapes.set(`${projectionPath(layer, name)}.weight`, shape);
      if (config.biased.includes(name)) shapes.set(`${projectionPath(layer, name)}.bias`, [shape[0]]);
    }
  }
  return shapes;
}
