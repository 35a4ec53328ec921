import type { Chat, LanguageModel, StepTokens, TimeBase } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import type { Llama, PlacedVideo, VideoLanguageModel } from '@vtg/models';
import type { LanguageOptions } from './options.js';
import { buildPrompt, type PromptPart, type ShownPool } from './prompt.js';
import type { TokenSpace } from './token-space.js';

/** Opens the answer where an ID's row is its evidence. A model that is about to name the event holds it in its state. */
const CUE = ' In one word, the event is about "';

const NO_POOL: ShownPool = { time: { steps: 1, step: 1, duration: 1 }, units: [] };

/** A video with its pool. */
export interface ShownVideo extends ShownPool {
  readonly visualTokens?: StepTokens;
}

/** Tokens, and the visual tokens that take the place of some. */
export interface VideoContext {
  readonly tokens: number[];
  readonly videos: readonly PlacedVideo[];
}

export const readsVisualTokens = (model: LanguageModel<Llama>): model is VideoLanguageModel => 'towerId' in model;

/** The middle of each step, which is when its frame was shown. */
const middlesOf = ({ steps, step, duration }: TimeBase): number[] =>
  Array.from({ length: steps }, (_, at) => Math.min((at + 0.5) * step, duration));

/** Turns the parts of a prompt into tokens. They follow each other in the order `root`, `context`, `question`. */
export class PromptTokenizer {
  /** What the prompts of all videos start with. */
  readonly root: readonly number[];
  readonly chat: Chat;
  /** From the end of the query to where the answer starts. */
  private readonly closing: readonly number[];

  constructor(
    private readonly model: LanguageModel<Llama>,
    readonly space: TokenSpace,
    private readonly options: Required<LanguageOptions>,
  ) {
    this.chat = model.chat;
    const { before, after } = this.chat.frame(buildPrompt(NO_POOL, '', options).system);
    this.root = readsVisualTokens(model) ? [] : before;
    this.closing = [...after, ...(this.cites && options.citation === 'evidence' ? this.chat.encode(CUE) : [])];
  }

  /** Whether an answer starts with an ID. */
  get cites(): boolean {
    return this.options.cite && this.options.showPool;
  }

  /**
   * The video and its pool. A vision-language model gets the video as it was trained to, with the instruction after it.
   *
   * @param row - The video's place in its batch.
   */
  context(shown: ShownVideo, row: number): VideoContext {
    const { model } = this;
    const { system, context } = buildPrompt(shown, '', this.options);
    if (!readsVisualTokens(model)) return { tokens: this.encode(context, row), videos: [] };
    const { time, visualTokens } = shown;
    if (!visualTokens) throw new VtgError('MISMATCH', `${model.id} reads visual tokens, but the features have none.`);
    const S = visualTokens.grid[0] * visualTokens.grid[1];
    const shape = [time.steps, S, visualTokens.values.length / (time.steps * S)] as const;
    const video = { ...visualTokens, shape, times: middlesOf(time), towerId: model.towerId };
    const { inputIds, videos } = model.prompt(video, time);
    const afterVideo = context.slice(context.findIndex((part) => typeof part !== 'string') + 1);
    return { tokens: [...inputIds, ...this.encode([`\n\n${system}`, ...afterVideo], row)], videos };
  }

  /** What stands for `root` and `context` in a prompt with no video. */
  withoutVideo(): number[] {
    const { system, context } = buildPrompt(NO_POOL, '', this.options);
    return [...this.chat.frame().before, ...this.chat.encode(`${system}\n${context.at(-1)}`)];
  }

  question(query: string): number[] {
    return [...this.chat.encode(buildPrompt(NO_POOL, query).question), ...this.closing];
  }

  private encode(parts: readonly PromptPart[], row: number): number[] {
    const { chat, space } = this;
    return parts.flatMap((part) => {
      if (typeof part === 'string') return chat.encode(part);
      if (part.slot === 'video') return space.videoTokens(row);
      return part.slot === 'id' ? space.idToken(row, part.id) : space.evidenceTokens(row, part.id);
    });
  }
}
