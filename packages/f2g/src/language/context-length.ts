import type { LanguageModel, ModelInputs } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import type { Llama } from '@vtg/models';
import { Clock } from './clock.js';
import { type PromptTokenizer, readsVisualTokens } from './prompt-tokenizer.js';

/** The check allows for a video of this many seconds. */
const LONG_VIDEO = 9999;

interface Limits extends Pick<ModelInputs, 'visualTokens'> {
  readonly poolSize: number;
  readonly maxTokens: number;
}

/** Refuses now what would otherwise fail on some long video or query in the middle of a run. */
export function expectRoom(model: LanguageModel<Llama>, tokenizer: PromptTokenizer, limits: Limits): void {
  const { hidden_size, max_position_embeddings: most } = model.decoder.config;
  const sees = readsVisualTokens(model);
  const { grid: [rows, columns] = [1, 1], maxSteps: steps = 1 } = limits.visualTokens ?? {};
  const time = { steps, step: sees ? LONG_VIDEO / steps : 0.1, duration: LONG_VIDEO };
  const whole = { start: 0, end: LONG_VIDEO };
  // One token a step stands for all of its tokens.
  const visualTokens = { grid: [1, 1] as const, values: new Float32Array(steps * hidden_size), deepstack: [] };
  const fixed =
    tokenizer.root.length +
    tokenizer.context({ time, units: new Array(limits.poolSize).fill(whole), visualTokens }, 0).tokens.length +
    steps * (rows * columns - 1) +
    tokenizer.question('').length +
    1 +
    new Clock({ ...time, step: 0.1 }).writeSpan(whole).length;
  if (fixed + limits.maxTokens <= most) return;
  throw new VtgError(
    'TOO_LARGE',
    `A prompt takes up to ${fixed} tokens, and its query up to ${limits.maxTokens} more, but the model's context length is ${most}. Lower maxTokens, ${sees ? 'maxSteps' : 'videoTokens'}, poolSize or evidenceTokens.`,
  );
}
