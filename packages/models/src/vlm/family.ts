import type { LlamaConfig } from '../llama/config.js';
import type { TowerSettings, VisionTower } from './vision-tower.js';
import type { FrameSize, VisualTokens } from './visual-tokens.js';

/** How a family writes a video into the user's turn. */
export interface VideoLayout {
  /** The special token whose places the visual tokens take. */
  readonly placeholder: string;
  /** The other special tokens that it writes. */
  readonly markers: readonly string[];
  /** The video's text, with one placeholder for each step. It ends with a marker. */
  write(times: readonly number[], duration: number): string;
  /** Stands between the video and the user's text. */
  readonly separator: string;
}

/** The settings of a model's video processor, with the name of their file. */
export interface Processor {
  readonly settings: Readonly<Record<string, unknown>>;
  readonly file: string;
}

/** How a tower sees each step of a video: as so many frames of this size, which become a grid of tokens. */
export interface StepLayout extends FrameSize {
  readonly framesPerStep: number;
  readonly grid: VisualTokens['grid'];
}

/** One vision-language model, as its configuration describes it. */
export interface Architecture {
  readonly decoder: { readonly config: LlamaConfig; readonly modelPath: string };
  readonly tower: {
    /** All of the configuration that changes its tokens. */
    readonly config: object;
    /** Where its fields lie in the checkpoint. */
    readonly path: string;
    /** How many arrays of DeepStack features it gives. */
    readonly deepstack: number;
    /** For a picture of this size. A tower that takes many sizes gets one of at most `mostTokens` tokens. */
    layoutFor(picture: FrameSize, mostTokens: number): StepLayout;
    /** Makes an empty one. */
    create(settings: TowerSettings): VisionTower;
  };
  readonly layout: VideoLayout;
}

/** Reads a family's `config.json`, and refuses whatever would be computed wrongly. */
export type Family = (json: Readonly<Record<string, unknown>>, processor: Processor) => Architecture;

/** The decoder's part of `config.json` over its defaults. The whole model's quantisation and tying hold for it too. */
export function textConfigOf(json: Readonly<Record<string, unknown>>, defaults: object): Record<string, unknown> {
  const text = { ...defaults, ...Object(json.text_config) };
  const { tie_word_embeddings = text.tie_word_embeddings, quantization_config = text.quantization_config } = json;
  return { ...text, tie_word_embeddings, quantization_config };
}
