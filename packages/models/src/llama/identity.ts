import { toHex } from '../encoders/digest.js';
import type { Samples } from '../weights/sample.js';
import type { LlamaConfig } from './config.js';

/** The order of the weights in the first digest: the first three, and then the rest for each layer in turn. */
const ORDER = [
  ...['embed_tokens', 'norm', 'lm_head', 'input_layernorm', 'post_attention_layernorm', 'q_norm', 'k_norm'],
  ...['q_proj', 'k_proj', 'v_proj', 'o_proj', 'gate_proj', 'up_proj', 'down_proj'],
];

function placeOf(path: string): number {
  const layer = Number(/layers\.(\d+)/.exec(path)?.[1] ?? -1);
  const [module, parameter] = path.split('.').slice(-2);
  return 2 * (layer * ORDER.length + ORDER.indexOf(module)) + Number(parameter === 'bias');
}

async function digest(settings: unknown, arrays: readonly Float32Array<ArrayBuffer>[] = []): Promise<string> {
  const bytes = await new Blob([JSON.stringify(settings), ...arrays]).arrayBuffer();
  return toHex(await crypto.subtle.digest('SHA-256', bytes)).slice(0, 12);
}

export interface IdentityParts {
  readonly config: LlamaConfig;
  readonly samples: Samples;
  /** The SHA-256 of each file of weights. */
  readonly hashes: readonly string[];
  /** The tokenizer and the chat template, as plain data. */
  readonly chat: unknown;
}

/**
 * `type@first-second`. The second digest covers all that changes a result, except the type of the weights. The first
 * is all that checkpoints of version 1 hold, so it must never change.
 */
export async function identityOf({ config, samples, hashes, chat }: IdentityParts): Promise<string> {
  const { model_type, rope_theta, rope_scaling, rms_norm_eps, num_attention_heads, num_key_value_heads } = config;
  const ordered = [...samples].sort(([a], [b]) => placeOf(a) - placeOf(b)).map(([, sample]) => sample);
  const settings = [rope_theta, rms_norm_eps, num_attention_heads, num_key_value_heads];
  const first = await digest(rope_scaling ? [...settings, rope_scaling] : settings, ordered);
  const second = await digest([Object.entries(config).sort(([a], [b]) => (a < b ? -1 : 1)), hashes, chat]);
  return `${model_type}@${first}-${second}`;
}
