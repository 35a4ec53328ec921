// Writes a language model with random weights, as Hugging Face lays one out: in bfloat16 shards, with an index.
import { copyFile, open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Rng } from '@vtg/core';

/** Qwen3-1.7B with a head of its own, which makes 2.03 billion parameters. */
const CONFIG = {
  model_type: 'qwen3',
  vocab_size: 151_936,
  hidden_size: 2048,
  intermediate_size: 6144,
  num_hidden_layers: 28,
  num_attention_heads: 16,
  num_key_value_heads: 8,
  head_dim: 128,
  max_position_embeddings: 40_960,
  rope_theta: 1e6,
  tie_word_embeddings: false,
};

const LAYERS_PER_SHARD = 7;

/** The weights of each shard, as `[name, ...shape]`. */
function shardsOf({ vocab_size, hidden_size: D, intermediate_size: F, head_dim, ...config }) {
  const [queries, keys] = [config.num_attention_heads * head_dim, config.num_key_value_heads * head_dim];
  const layer = [
    ['self_attn.q_proj', queries, D],
    ['self_attn.k_proj', keys, D],
    ['self_attn.v_proj', keys, D],
    ['self_attn.o_proj', D, queries],
    ['self_attn.q_norm', head_dim],
    ['self_attn.k_norm', head_dim],
    ['mlp.gate_proj', F, D],
    ['mlp.up_proj', F, D],
    ['mlp.down_proj', D, F],
    ['input_layernorm', D],
    ['post_attention_layernorm', D],
  ];
  const shards = [
    [
      ['model.embed_tokens', vocab_size, D],
      ['model.norm', D],
      ['lm_head', vocab_size, D],
    ],
  ];
  for (let at = 0; at < config.num_hidden_layers; at++) {
    if (at % LAYERS_PER_SHARD === 0) shards.push([]);
    shards.at(-1).push(...layer.map(([name, ...shape]) => [`model.layers.${at}.${name}`, ...shape]));
  }
  return shards;
}

function bfloat16s(count, draw) {
  const bits = new Uint32Array(Float32Array.from({ length: count }, draw).buffer);
  return new Uint8Array(Uint16Array.from(bits, (value) => value >>> 16).buffer);
}

/**
 * @param tokenizer - The files of a real model, whose tokenizer and chat template this one gets.
 * @returns The number of parameters.
 */
export async function generateModel(folder, tokenizer) {
  const rng = new Rng(0);
  // Drawing every value would take minutes, so one run of them is repeated. Its length is a prime, so rows differ.
  const [noise, ones] = [bfloat16s(1_000_003, () => 0.02 * rng.normal()), bfloat16s(CONFIG.hidden_size, () => 1)];
  const weight_map = {};
  let parameters = 0;
  for (const [at, weights] of shardsOf(CONFIG).entries()) {
    const name = `model-${at + 1}.safetensors`;
    const header = {};
    let end = 0;
    for (const [module, ...shape] of weights) {
      const bytes = shape.reduce((product, size) => product * size, 2);
      header[`${module}.weight`] = { dtype: 'BF16', shape, data_offsets: [end, end + bytes] };
      weight_map[`${module}.weight`] = name;
      end += bytes;
    }
    parameters += end / 2;
    const json = Buffer.from(JSON.stringify(header));
    const file = await open(join(folder, name), 'w');
    await file.appendFile(Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json]));
    for (const { shape, data_offsets } of Object.values(header)) {
      const run = shape.length === 1 ? ones : noise;
      for (let left = data_offsets[1] - data_offsets[0]; left > 0; left -= run.length)
        await file.appendFile(run.subarray(0, left));
    }
    await file.close();
  }
  await writeFile(join(folder, 'model.safetensors.index.json'), JSON.stringify({ weight_map }));
  await writeFile(join(folder, 'config.json'), JSON.stringify(CONFIG));
  for (const name of ['tokenizer.json', 'tokenizer_config.json', 'chat_template.jinja']) {
    if (!(await tokenizer.has(name))) continue;
    await tokenizer.download([name]);
    await copyFile(tokenizer.locate(name), join(folder, name));
  }
  return parameters;
}
