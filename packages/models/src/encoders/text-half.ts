import type { EncodedText, TextRole } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import pMemoize from 'p-memoize';
import { pool, unitLength } from '../text/pooling.js';
import type { TextSettings } from '../text/sentence-settings.js';
import type { Tokenize } from '../text/tokenizer.js';
import { longestBeginning } from '../text/truncate.js';
import type { Networks, TextOutput } from './networks.js';
import type { OnDemand } from './on-demand.js';

/** Larger batches leave the processor's cache, and are slower. */
const BATCH_TOKENS = 512;

/** A vector for each of a text's tokens, the model's start and end marks among them, and one for all of it. */
export interface Embedded extends EncodedText {
  /** Of unit length. */
  readonly sentence: Float32Array;
}

/** The indices of texts in batches of similar lengths, the shortest first. */
function* batchesOf(lengths: readonly number[], pads: boolean): Generator<number[]> {
  const batch: number[] = [];
  for (const at of [...lengths.keys()].sort((a, b) => lengths[a] - lengths[b])) {
    const fits = (batch.length + 1) * lengths[at] <= BATCH_TOKENS && (pads || lengths[at] === lengths[batch[0]]);
    if (batch.length > 0 && !fits) yield batch.splice(0);
    batch.push(at);
  }
  if (batch.length > 0) yield batch;
}

/** The half of a pretrained encoder that reads text: prefixes, tokens, batches and pooling. */
export class TextHalf {
  private readonly tokenizer: () => Promise<Tokenize>;

  constructor(
    private readonly network: OnDemand<readonly number[], TextOutput>,
    private readonly kind: Pick<Networks, 'pads' | 'frames' | 'positions'>,
    private readonly settings: TextSettings,
    readTokenizer: () => Promise<Tokenize>,
  ) {
    this.tokenizer = pMemoize(readTokenizer);
  }

  async encode(texts: readonly string[], role: TextRole, signal?: AbortSignal): Promise<Embedded[]> {
    if (texts.length === 0) return [];
    const { maxTokens, pooling, poolsPrefix, [`${role}Prefix` as const]: prefix } = this.settings;
    const tokenize = await this.tokenizerFor(role);
    const tokens = texts.map(tokenize);
    const tooLong = tokens.find(({ length }) => length > maxTokens);
    if (tooLong)
      throw new VtgError(
        'TOO_LARGE',
        `the text has ${tooLong.length} tokens, and the text model takes at most ${maxTokens}.`,
      );
    // The prefix alone has an end mark too, which is not part of it.
    const skipped = poolsPrefix || prefix === '' ? 0 : tokenize('').length - 1;
    // A text tower that pads every text to its full length costs the same for all.
    const { pads, frames, positions } = this.kind;
    const lengths = tokens.map(({ length }) => (pads && frames ? positions : length));

    const results: Embedded[] = [];
    for (const batch of batchesOf(lengths, pads)) {
      const outputs = await this.network.run(
        batch.map((at) => tokens[at]),
        signal,
      );
      for (const [row, { pooled, ...vectors }] of outputs.entries()) {
        const sentence = unitLength(pooled ?? pool(vectors, pooling, skipped));
        // A network that gives only the sentence's vector has it as its one token.
        results[batch[row]] = {
          ...vectors,
          ...(frames && vectors.steps === 1 && { values: sentence.slice() }),
          sentence,
        };
      }
    }
    return results;
  }

  async truncate(text: string, role: TextRole): Promise<string> {
    const { maxTokens } = this.settings;
    const tokenize = await this.tokenizerFor(role);
    return longestBeginning(text, (start) => tokenize(start).length <= maxTokens, Math.min(maxTokens * 8, text.length));
  }

  async hasToken(word: string): Promise<boolean> {
    const tokenize = await this.tokenizer();
    return tokenize(word).length <= tokenize('').length + 1;
  }

  private async tokenizerFor(role: TextRole): Promise<Tokenize> {
    const { lowerCase, [`${role}Prefix` as const]: prefix } = this.settings;
    const tokenize = await this.tokenizer();
    return (text) => tokenize(lowerCase ? (prefix + text).toLowerCase() : prefix + text);
  }
}
