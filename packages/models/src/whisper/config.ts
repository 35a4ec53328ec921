import type { Activation } from '@vtg/core';
import { validate } from '@vtg/core/internal';
import { z } from 'zod';
import { activationOf, count, expectModelType, unsupported } from '../encoder-config.js';

/** The sizes of a {@link Whisper}, by the names of Hugging Face's `config.json`. */
export interface WhisperConfig {
  readonly vocab_size: number;
  readonly num_mel_bins: number;
  readonly d_model: number;
  readonly encoder_layers: number;
  readonly encoder_attention_heads: number;
  readonly encoder_ffn_dim: number;
  readonly decoder_layers: number;
  readonly decoder_attention_heads: number;
  readonly decoder_ffn_dim: number;
  /** The encoder's steps, each of 20 ms. */
  readonly max_source_positions: number;
  /** The most tokens that the decoder reads. */
  readonly max_target_positions: number;
  /** Under our name for it. */
  readonly activation_function: Activation;
  readonly tie_word_embeddings: boolean;
}

/** A saved configuration may leave out what has Transformers' default value. */
const schema = z
  .object({
    vocab_size: count.default(51865),
    num_mel_bins: count.default(80),
    d_model: count.default(384),
    encoder_layers: count.default(4),
    encoder_attention_heads: count.default(6),
    encoder_ffn_dim: count.default(1536),
    decoder_layers: count.default(4),
    decoder_attention_heads: count.default(6),
    decoder_ffn_dim: count.default(1536),
    max_source_positions: count.min(50).max(6000).default(1500),
    max_target_positions: count.min(8).default(448),
    activation_function: z.string().default('gelu'),
    tie_word_embeddings: z.boolean().default(true),
    quantization_config: z.unknown().optional(),
  })
  .refine(
    (sizes) =>
      sizes.d_model % sizes.encoder_attention_heads === 0 && sizes.d_model % sizes.decoder_attention_heads === 0,
    'd_model must be a multiple of the numbers of heads',
  );

export function parseWhisperConfig(json: unknown): WhisperConfig {
  expectModelType(json, 'whisper');
  const { quantization_config, ...config } = validate('config.json is damaged', schema, json, 'MODEL_UNAVAILABLE');
  if (quantization_config) throw unsupported('quantised weights');
  return { ...config, activation_function: activationOf(config.activation_function) };
}
