import type * as tf from '@tensorflow/tfjs';
import { expectShapes, LayerNorm, tidy } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { pixelShuffle } from '../image/patches.js';
import { SiglipEncoder, type SiglipVisionConfig, SiglipVisionEmbeddings } from '../siglip.js';
import { StoredLinear } from '../weights/stored-layers.js';
import { type TowerOutputs, type TowerSettings, VisionTower } from './vision-tower.js';
import type { FrameSize, VisualTokens } from './visual-tokens.js';

export interface SmolVlmTowerConfig extends SiglipVisionConfig {
  /** A token joins this many patches a side. */
  readonly scale_factor: number;
  /** The decoder's width. */
  readonly out_hidden_size: number;
}

/** SmolVLM2's tower (Marafioti et al., 2025): SigLIP's without its pooling head, a pixel shuffle and one linear map. */
export class SmolVlmTower extends VisionTower {
  readonly framesPerStep = 1;
  readonly vision_model: {
    readonly embeddings: SiglipVisionEmbeddings;
    readonly encoder: SiglipEncoder;
    readonly post_layernorm: LayerNorm;
  };
  /** `[out_hidden_size, scale_factor² · hidden_size]`. */
  readonly connector: { readonly modality_projection: { readonly proj: StoredLinear } };

  constructor(
    private readonly config: SmolVlmTowerConfig,
    settings: TowerSettings,
  ) {
    super(settings);
    const { hidden_size, scale_factor, out_hidden_size } = config;
    this.vision_model = {
      embeddings: new SiglipVisionEmbeddings(config),
      encoder: new SiglipEncoder(config),
      post_layernorm: new LayerNorm({ dim: hidden_size, epsilon: config.layer_norm_eps }),
    };
    const proj = new StoredLinear(scale_factor ** 2 * hidden_size, out_hidden_size, { bias: false });
    this.connector = { modality_projection: { proj } };
  }

  frameSize(): FrameSize {
    return { width: this.config.image_size, height: this.config.image_size };
  }

  forward({ pixelValues }: { readonly pixelValues: tf.Tensor4D }): TowerOutputs {
    const { image_size, patch_size, scale_factor } = this.config;
    expectShapes('VisionTower', { pixelValues: [pixelValues, 'T 3 S S'] }, { S: image_size });
    const { embeddings, encoder, post_layernorm } = this.vision_model;
    return tidy(() => {
      const patches = post_layernorm.forward(encoder.forward(embeddings.forward(pixelValues)).lastHiddenState);
      const joined = pixelShuffle(patches, Math.floor(image_size / patch_size), scale_factor); // [T, S, M² · E]
      return { tokens: this.connector.modality_projection.proj.forward(joined), deepstack: [] };
    });
  }

  protected gridOf({ width, height }: FrameSize): VisualTokens['grid'] {
    const { image_size: size, patch_size, scale_factor } = this.config;
    if (width !== size || height !== size) {
      throw new VtgError(
        'INVALID_ARGUMENT',
        `a frame has ${width} x ${height} pixels, and this tower takes ${size} x ${size}. Scale it to frameSize().`,
      );
    }
    const side = Math.floor(size / patch_size) / scale_factor;
    return [side, side];
  }
}
