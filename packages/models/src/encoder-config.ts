import type { Activation } from '@vtg/core';
import { validate } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';

/** The sizes of a Transformer encoder, by the names of Hugging Face's `config.json`. */
export interface EncoderConfig {
  readonly hidden_size: number;
  readonly intermediate_size: number;
  readonly num_hidden_layers: number;
  readonly num_attention_heads: number;
  /** Under our name for it. */
  readonly hidden_act: Activation;
  readonly layer_norm_eps: number;
}

const ACTIVATIONS = new Map<string, Activation>([
  ['gelu', 'gelu'],
  ['gelu_new', 'geluTanh'],
  ['gelu_pytorch_tanh', 'geluTanh'],
  ['relu', 'relu'],
  ['silu', 'silu'],
]);

export const count = z.int().min(1);

/** A saved configuration leaves out what has its default value. These sizes are both BERT's and SigLIP's. */
const sizes = z.object({
  hidden_size: count.default(768),
  intermediate_size: count.default(3072),
  num_hidden_layers: count.default(12),
  num_attention_heads: count.default(12),
  hidden_act: z.string(),
  layer_norm_eps: z.number().positive(),
  quantization_config: z.unknown().optional(),
});

export const unsupported = (what: string): VtgError =>
  new VtgError('UNSUPPORTED', `the model has ${what}, which is not supported.`);

/** Our name for an activation of Transformers. */
export function activationOf(name: string): Activation {
  const activation = ACTIVATIONS.get(name);
  if (!activation) throw unsupported(`the activation ${name}`);
  return activation;
}

export function expectModelType(json: unknown, type: string): void {
  const { model_type: found } = Object(json) as { model_type?: unknown };
  if (found !== type) throw new VtgError('UNSUPPORTED', `its model_type is ${JSON.stringify(found)}, not "${type}".`);
}

/** Reads the fields that all encoders have, and a network's `own`. */
export function parseEncoderConfig<Own extends z.ZodRawShape>(
  json: unknown,
  defaults: { readonly hidden_act: string; readonly layer_norm_eps: number },
  own: Own,
): EncoderConfig & z.output<z.ZodObject<Own>> {
  const read = <Schema extends z.ZodType>(schema: Schema): z.output<Schema> =>
    validate('config.json is damaged', schema, { ...defaults, ...Object(json) }, 'MODEL_UNAVAILABLE');
  const { quantization_config, ...shared } = read(sizes);
  const hidden_act = activationOf(shared.hidden_act);
  if (quantization_config) throw unsupported('quantised weights');
  return { ...shared, hidden_act, ...read(z.object(own)) };
}
