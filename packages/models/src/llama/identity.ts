import { toHex } from '../encoders/digest.js';
import type { WeightPart } from '../weights.js';
import type { LlamaConfig } from './config.js';

/** The first digest of an ID covers this many values of each weight. */
const SAMPLED_VALUES = 256;

/** The order of the weights in the first digest: the first three, and then the rest for each layer in turn. */
const ORDER = [
  ...['embed_tokens', 'norm', 'lm_head', 'input_layernorm', 'post_attention_layernorm', 'q_norm', 'k_norm'],
  ...['q_proj', 'k_proj', 'v_proj', 'o_proj', 'gate_proj', 'up_proj', 'down_proj'],
];

/** Keeps evenly spaced values of each weight, as its parts pass. */
export function addToSample(
  samples: Map<string, Float32Array<ArrayBuffer>>,
  path: string,
  { values, first, size }: WeightPart,
): void {
  const stride = Math.ceil(size / SAMPLED_VALUES);
  const sample = samples.get(path) ?? new Float32Array(Math.floor(size / stride));
  samples.set(path, sample);
  for (let at = Math.ceil(first / stride); at < sample.length && at * stride < first + values.length; at++)
    sample[at] = values[at * stride - first];
}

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
  /** A sample of each weight, by its path. */
  readonly samples: ReadonlyMap<string, Float32Array<ArrayBuffer>>;
  /** The SHA-256 of each file of weights. */
  readonly hashes: readonly string[];
  /** The tokenizer and the chat template, as plain data. */
  readonly chat: unknown;
}

/**
 * `type@first-second`. The second digest covers all that changes a result. The first is all that checkpoints of
 * version 1 hold, so it must never change.
 */
export async function identityOf({ config, samples, hashes, chat }: IdentityParts): Promise<string> {
  const { model_type, rope_theta, rms_norm_eps, num_attention_heads, num_key_value_heads } = config;
  const ordered = [...samples].sort(([a], [b]) => placeOf(a) - placeOf(b)).map(([, sample]) => sample);
  const first = await digest([rope_theta, rms_norm_eps, num_attention_heads, num_key_value_heads], ordered);
  const second = await digest([Object.entries(config).sort(([a], [b]) => (a < b ? -1 : 1)), hashes, chat]);
  return `${model_type}@${first}-${second}`;
}
