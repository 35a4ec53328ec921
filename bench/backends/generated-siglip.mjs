import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeSafetensors, Rng } from '@vtg/core';

/** The sizes of SigLIP base, which are also the defaults of a config. */
const [D, F, LAYERS, PATCH, PATCHES] = [768, 3072, 12, 16, 196];

/** Writes the image tower of SigLIP base into `folder`, with random weights that keep the states near unit size. */
export function writeSiglip(folder) {
  const rng = new Rng('siglip');
  const arrays = {};
  function add(name, shape, deviation, mean = 0) {
    const values = new Float32Array(shape.reduce((a, b) => a * b));
    const reach = Math.sqrt(3) * deviation;
    for (let at = 0; at < values.length; at++) values[at] = rng.uniform(mean - reach, mean + reach);
    arrays[`vision_model.${name}`] = { shape, values };
  }
  function linear(prefix, outputs, ...inputs) {
    add(`${prefix}weight`, [outputs, ...inputs], inputs.reduce((a, b) => a * b) ** -0.5);
    add(`${prefix}bias`, [outputs], 0.02);
  }
  function norm(name) {
    add(`${name}.weight`, [D], 0.1, 1);
    add(`${name}.bias`, [D], 0.02);
  }
  function mlp(name) {
    linear(`${name}.fc1.`, F, D);
    linear(`${name}.fc2.`, D, F);
  }

  linear('embeddings.patch_embedding.', D, 3, PATCH, PATCH);
  add('embeddings.position_embedding.weight', [PATCHES, D], 0.1);
  for (let at = 0; at < LAYERS; at++) {
    const layer = `encoder.layers.${at}`;
    for (const name of ['q', 'k', 'v', 'out']) linear(`${layer}.self_attn.${name}_proj.`, D, D);
    norm(`${layer}.layer_norm1`);
    norm(`${layer}.layer_norm2`);
    mlp(`${layer}.mlp`);
  }
  norm('post_layernorm');
  add('head.probe', [1, 1, D], 1);
  linear('head.attention.in_proj_', 3 * D, D);
  linear('head.attention.out_proj.', D, D);
  norm('head.layernorm');
  mlp('head.mlp');

  mkdirSync(folder);
  const config = { model_type: 'siglip', text_config: {}, vision_config: {} };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  writeFileSync(join(folder, 'model.safetensors'), encodeSafetensors(arrays, { format: 'pt' }));
  return folder;
}
