import type { LanguageModel } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import type { MarkedChat } from '../llama/chat.js';
import type { Llama } from '../llama/llama.js';
import type { PlacedVideo } from '../llama/placed-video.js';
import type { Architecture, VideoLayout } from './family.js';
import { expectTimes, expectWhole, type VisualTokens } from './visual-tokens.js';

/**
 * The start of a chat, up to the end of a video in the user's turn. No question changes it, so a decoder reads it once
 * for all of them: into a cache, or as the trunk of a tree of `parents`.
 */
export interface VideoPrompt {
  /** Its tokens, with a placeholder for each visual token. */
  readonly inputIds: readonly number[];
  /** What takes the placeholders' place. Give it to the decoder with `inputIds`. */
  readonly videos: readonly PlacedVideo[];
  /**
   * The tokens that follow `inputIds`, through the user's text to where the answer starts. Whatever looks like a special
   * token in the text stays text. A prompt that passes the model's context is refused.
   */
  ask(text: string): number[];
}

/** The language model of SmolVLM2 or Qwen3-VL. It reads visual tokens, and does not hold the tower that makes them. */
export interface VideoLanguageModel extends LanguageModel<Llama> {
  /** The `id` of its {@link VisionTower}. */
  readonly towerId: string;
  /**
   * Writes a video and its times into the user's turn, as the model's processor in Transformers does. Tokens from
   * another tower are refused, and so is a video that passes the model's context.
   *
   * @param options.duration - The video's length in seconds, which SmolVLM2 is told. Default: the last step's time.
   */
  prompt(video: VisualTokens, options?: { readonly duration?: number }): VideoPrompt;
}

/** A model, as far as its prompts need it. */
export interface Prompter extends Architecture {
  readonly towerId: string;
  readonly chat: MarkedChat;
}

/** Throws unless the tokenizer reads each of a layout's special tokens as one. */
export function expectMarkers(chat: MarkedChat, { placeholder, markers }: VideoLayout): void {
  const missing = [placeholder, ...markers].find((marker) => chat.encodeMarked(marker).length !== 1);
  if (missing) throw new VtgError('UNSUPPORTED', `the tokenizer has no token for ${missing}.`);
}

function expectOwn(video: VisualTokens, { towerId, tower, decoder }: Prompter): void {
  if (video.towerId !== towerId) {
    throw new VtgError(
      'MISMATCH',
      `the visual tokens are from the tower ${video.towerId}, and this model's is ${towerId}. Encode the frames again.`,
    );
  }
  expectWhole(video, decoder.config.hidden_size);
  expectTimes(video.times);
  const levels = video.deepstack.length;
  if (levels > 0 && levels !== tower.deepstack)
    throw new VtgError('MISMATCH', `the model takes ${tower.deepstack} DeepStack features, but there are ${levels}.`);
}

export function videoPrompt(model: Prompter, video: VisualTokens, duration = video.times.at(-1) ?? 0): VideoPrompt {
  expectOwn(video, model);
  if (!(Number.isFinite(duration) && duration >= 0))
    throw new VtgError('INVALID_ARGUMENT', `duration must be seconds from 0 up, but is ${duration}.`);
  const { chat, layout, decoder } = model;
  const [[T, S], context] = [video.shape, decoder.config.max_position_embeddings];
  const { before, after } = chat.frameText();
  const outline = chat.encodeMarked(before + layout.write(video.times, duration));
  const length = outline.length + T * (S - 1);
  function expectRoom(more: number): void {
    if (length + more <= context) return;
    const parts = `${length} for the video's ${T} steps${more > 0 ? ` and ${more} for the text` : ''}`;
    throw new VtgError(
      'TOO_LARGE',
      `the prompt has ${length + more} tokens (${parts}), and the model's context length is ${context}.`,
    );
  }
  expectRoom(0);

  const placeholder = chat.tokenOf(layout.placeholder);
  const inputIds: number[] = [];
  const starts: number[] = [];
  for (const token of outline) {
    if (token === placeholder) starts.push(inputIds.length);
    inputIds.push(...new Array<number>(token === placeholder ? S : 1).fill(token));
  }
  const closing = chat.encodeMarked(after);
  function ask(text: string): number[] {
    // The separator is tokenized with the text, as the two may share a token.
    const tokens = [...chat.encode(layout.separator + text), ...closing];
    expectRoom(tokens.length);
    return tokens;
  }
  return { inputIds, videos: [{ tokens: video, starts }], ask };
}
