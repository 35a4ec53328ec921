import { validate } from '@vtg/core/internal';
import { z } from 'zod';
import { count, parseEncoderConfig, unsupported } from '../encoder-config.js';
import { type LlamaConfig, parseLlamaConfig } from '../llama/config.js';
import { type Family, type StepLayout, textConfigOf, type VideoLayout } from './family.js';
import { Qwen3VlTower, type Qwen3VlTowerConfig } from './qwen3-vl-tower.js';
import { type PixelBudget, smartResize } from './smart-resize.js';
import type { FrameSize } from './visual-tokens.js';

// A saved configuration leaves out what has its default value in Transformers.
const VISION_DEFAULTS = {
  hidden_size: 1152,
  intermediate_size: 4304,
  hidden_act: 'gelu_pytorch_tanh',
  layer_norm_eps: 1e-6,
};
const TEXT_DEFAULTS = {
  vocab_size: 151_936,
  hidden_size: 4096,
  intermediate_size: 22_016,
  num_hidden_layers: 32,
  num_attention_heads: 32,
  num_key_value_heads: 32,
  head_dim: 128,
  max_position_embeddings: 128_000,
  rope_theta: 500_000,
};

const sections = z.object({ mrope_section: z.array(z.int().min(0)).length(3).default([24, 20, 20]) });

const pixels = z.object({
  size: z
    .object({ shortest_edge: count, longest_edge: count })
    .default({ shortest_edge: 128 * 32 * 32, longest_edge: 768 * 32 * 32 }),
  max_video_tokens: count.default(768),
});

const [START, PAD, END] = ['<|vision_start|>', '<|video_pad|>', '<|vision_end|>'];

/** Python's `.1f`. It takes an exact half to the even digit, which differs from `toFixed` only at a quarter. */
const tenths = (time: number): string => (time % 1 === 0.25 ? time - 0.05 : time).toFixed(1);

const layout: VideoLayout = {
  placeholder: PAD,
  markers: [START, END],
  write: (times) => times.map((time) => `<${tenths(time)} seconds>${START}${PAD}${END}`).join(''),
  separator: '',
};

/** The decoder is Qwen 3's, with three axes of rotary positions. */
function parseText(json: Readonly<Record<string, unknown>>): LlamaConfig {
  const text = textConfigOf(json, TEXT_DEFAULTS);
  const positions = text.rope_scaling ?? text.rope_parameters ?? {};
  return {
    ...parseLlamaConfig({ ...text, model_type: 'qwen3' }),
    ...validate('config.json is damaged', sections, positions, 'MODEL_UNAVAILABLE'),
  };
}

function parseVision(json: unknown): Qwen3VlTowerConfig {
  const { depth = 27, num_heads = 16, rope_parameters, ...others } = Object(json);
  const named = { ...others, ...rope_parameters, num_hidden_layers: depth, num_attention_heads: num_heads };
  return parseEncoderConfig(named, VISION_DEFAULTS, {
    patch_size: count.default(16),
    temporal_patch_size: count.default(2),
    spatial_merge_size: count.default(2),
    out_hidden_size: count.default(3584),
    num_position_embeddings: count.default(2304),
    deepstack_visual_indexes: z.array(z.int().min(0)).default([8, 16, 24]),
    rope_theta: z.number().positive().default(10_000),
  });
}

/** The processor's choice for one step, with `mostTokens` above its other limits. */
function stepLayout(
  config: Qwen3VlTowerConfig,
  budget: PixelBudget,
  picture: FrameSize,
  mostTokens: number,
): StepLayout {
  const [side, framesPerStep] = [config.patch_size * config.spatial_merge_size, config.temporal_patch_size];
  const max_video_tokens = Math.min(budget.max_video_tokens, mostTokens);
  const shortest_edge = Math.min(budget.shortest_edge, (max_video_tokens * side * side) / 2);
  const limits = { ...budget, max_video_tokens, shortest_edge, side, framesPerStep };
  const { width, height } = smartResize(picture, framesPerStep, limits);
  return { width, height, framesPerStep, grid: [height / side, width / side] };
}

export const qwen3Vl: Family = (json, processor) => {
  const [text, config] = [parseText(json), parseVision(json.vision_config)];
  const { deepstack_visual_indexes: levels, num_hidden_layers: blocks } = config;
  const headDim = config.hidden_size / config.num_attention_heads;
  const fault = [
    config.out_hidden_size !== text.hidden_size &&
      `visual tokens of width ${config.out_hidden_size} for a decoder of width ${text.hidden_size}`,
    headDim % 4 !== 0 && `a tower with heads of width ${headDim}`,
    Math.sqrt(config.num_position_embeddings) % 1 !== 0 && 'learned positions that form no square',
    levels.some((block, at) => block >= blocks || levels.indexOf(block) < at) &&
      `DeepStack features from blocks ${levels.join(', ')} of ${blocks}`,
  ].find(Boolean);
  if (fault) throw unsupported(fault);
  const { size, max_video_tokens } = validate(`${processor.file} cannot be used`, pixels, processor.settings);
  const budget = { ...size, max_video_tokens };
  return {
    decoder: { config: text, modelPath: 'model.language_model' },
    tower: {
      config,
      path: 'model.visual',
      deepstack: levels.length,
      layoutFor: (picture, mostTokens) => stepLayout(config, budget, picture, mostTokens),
      create: (settings) => new Qwen3VlTower(config, budget, settings),
    },
    layout,
  };
};
