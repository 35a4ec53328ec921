import { validate } from '@vtg/core/internal';
import { z } from 'zod';
import { count, parseEncoderConfig, unsupported } from '../encoder-config.js';
import { parseLlamaConfig } from '../llama/config.js';
import { inWords } from '../text/number-words.js';
import { type Family, textConfigOf, type VideoLayout } from './family.js';
import { SmolVlmTower } from './smolvlm-tower.js';

// A saved configuration leaves out what has its default value in Transformers.
const VISION_DEFAULTS = {
  hidden_size: 1152,
  num_attention_heads: 16,
  hidden_act: 'gelu_pytorch_tanh',
  layer_norm_eps: 1e-6,
};
const TEXT_DEFAULTS = {
  model_type: 'llama',
  vocab_size: 32_000,
  hidden_size: 4096,
  intermediate_size: 11_008,
  num_hidden_layers: 32,
  num_attention_heads: 32,
  max_position_embeddings: 2048,
};

const [AROUND, GLOBAL, IMAGE] = ['<fake_token_around_image>', '<global-img>', '<image>'];

const twoDigits = (value: number): string => String(Math.floor(value)).padStart(2, '0');
const minutesAndSeconds = (time: number): string => `${twoDigits(time / 60)}:${twoDigits(time % 60)}`;

/** The words that SmolVLM2 was trained with. */
const layout: VideoLayout = {
  placeholder: IMAGE,
  markers: [AROUND, GLOBAL],
  write(times, duration) {
    const length = `${Math.floor(duration / 3600)}:${minutesAndSeconds(duration % 3600)}`;
    const frames = times.map((time) => `\nFrame from ${minutesAndSeconds(time)}:${AROUND}${GLOBAL}${IMAGE}${AROUND}`);
    const series = `series of ${inWords(times.length)} frames from a ${length} [H:MM:SS] video`;
    return `You are provided the following ${series}.\n${frames.join('')}`;
  },
  separator: '\n\n',
};

export const smolVlm: Family = (json) => {
  const text = parseLlamaConfig(textConfigOf(json, TEXT_DEFAULTS));
  const config = {
    ...parseEncoderConfig(json.vision_config, VISION_DEFAULTS, {
      image_size: count.default(224),
      patch_size: count.default(32),
    }),
    ...validate('config.json is damaged', z.object({ scale_factor: count.default(2) }), json, 'MODEL_UNAVAILABLE'),
    out_hidden_size: text.hidden_size,
  };
  const patches = Math.floor(config.image_size / config.patch_size);
  if (patches === 0 || patches % config.scale_factor !== 0)
    throw unsupported(`${patches} patches a side to join by ${config.scale_factor}`);
  const [size, side] = [config.image_size, patches / config.scale_factor];
  return {
    decoder: { config: text, modelPath: 'model.text_model' },
    tower: {
      config,
      path: 'model',
      deepstack: 0,
      layoutFor: () => ({ width: size, height: size, framesPerStep: 1, grid: [side, side] }),
      create: (settings) => new SmolVlmTower(config, settings),
    },
    layout,
  };
};
