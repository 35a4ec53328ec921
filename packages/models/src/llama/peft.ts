import { encodeSafetensors, type HostArray } from '@vtg/core';
import type { LoraFactors } from '../lora.js';
import { checkpointName } from './config.js';
import type { Llama } from './llama.js';

/** The bytes of an adapter's files in PEFT's layout, by their names. */
export type PeftFiles = Readonly<Record<'adapter_config.json' | 'adapter_model.safetensors', Uint8Array>>;

/** @param layers - The factors of each adapted layer, with its path in the decoder. */
export async function peftFiles(
  decoder: Llama,
  layers: readonly (LoraFactors & { readonly path: string })[],
  settings: Readonly<Record<'r' | 'lora_alpha' | 'lora_dropout', number>>,
): Promise<PeftFiles> {
  const names = layers.map(({ path }) => checkpointName(path, decoder.modelPath));
  // All are read at once, so that a training step cannot come between two of them.
  const arrays = layers.flatMap((layer, at) =>
    (['lora_A', 'lora_B'] as const).map(async (factor): Promise<[string, HostArray]> => {
      const values = new Float32Array(await layer[factor].data());
      return [`base_model.model.${names[at]}.${factor}.weight`, { shape: layer[factor].shape, values }];
    }),
  );
  // Whole names, as a short one such as q_proj would match a vision tower's layers too.
  const config = { peft_type: 'LORA', task_type: 'CAUSAL_LM', ...settings, target_modules: names };
  return {
    'adapter_config.json': new TextEncoder().encode(`${JSON.stringify(config, null, 2)}\n`),
    'adapter_model.safetensors': encodeSafetensors(Object.fromEntries(await Promise.all(arrays)), { format: 'pt' }),
  };
}
