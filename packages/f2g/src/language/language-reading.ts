import * as tf from '@tensorflow/tfjs';
import { type EncodedText, type Features, sigmoid, tidy } from '@vtg/core';
import { expectCounts } from '@vtg/core/internal';
import type { Llama } from '@vtg/models';
import { type EvidencePool, toTensors } from '../evidence/pool.js';
import type { F2GFindOptions } from '../extras.js';
import { citationTarget } from '../reasoning/citations.js';
import type { Identification, Measurement, Reading } from '../reasoning/reasoner.js';
import { toProbabilities } from '../reasoning/sampling.js';
import type { Citer, Shown } from './citing/citer.js';
import { Clock } from './clock.js';
import { writeFreely, writeSpan } from './constrained.js';
import { Continuation } from './continuation.js';
import type { PromptTokenizer } from './prompt-tokenizer.js';

/** What a reading uses of its reasoner. */
export interface Reader {
  /** With its adapter. */
  readonly decoder: Llama;
  readonly tokenizer: PromptTokenizer;
  readonly citer?: Citer;
  /** Whether the citer takes a state less that of an empty query. */
  readonly withEmptyQuery: boolean;
  slots(shown: Shown): tf.Tensor2D;
}

/** A language model that has read one video and its pool. Each query goes on from there. */
export class LanguageReading implements Reading {
  private readonly shown: Shown;
  private readonly prefix: Continuation;
  /** `[1, hidden_size]`: the state after an empty query. */
  private readonly unasked?: tf.Tensor2D;
  private readonly owned: tf.Tensor[];

  constructor(
    private readonly reader: Reader,
    features: Features,
    private readonly pool: EvidencePool,
  ) {
    const { decoder, tokenizer } = reader;
    const { tokens, videos } = tokenizer.context({ ...pool, visualTokens: features.visualTokens }, 0);
    const { shown, slots } = tidy(() => {
      const shown = { ...toTensors(features, pool), times: [pool.time], units: [pool.units] };
      return { shown, slots: reader.slots(shown) };
    });
    this.shown = shown;
    this.owned = [shown.video.values, slots, ...(shown.evidence ? [shown.evidence] : [])];
    this.prefix = new Continuation(decoder, (some) => tokenizer.space.embed(some, slots));
    try {
      this.prefix.append([...tokenizer.root, ...tokens]).read(videos);
      if (!reader.withEmptyQuery) return;
      using empty = this.prefix.fork().append(tokenizer.question(''));
      this.unasked = tf.clone(empty.read());
      this.owned.push(this.unasked);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  async identify({ text }: EncodedText, options: F2GFindOptions = {}): Promise<Identification> {
    if (text === undefined)
      throw new TypeError("LanguageReasoner: it needs the query's text. A loaded Model's index passes that.");
    const { citer, tokenizer } = this.reader;
    const asked = this.prefix.fork().append(tokenizer.question(text));
    const dispose = (): void => asked.dispose();
    try {
      return {
        ...(await (citer ? this.cite(citer, asked, text, options) : this.measureAlone(asked, options))),
        dispose,
      };
    } catch (error) {
      dispose();
      throw error;
    }
  }

  dispose(): void {
    this.prefix.dispose();
    tf.dispose(this.owned);
  }

  private async cite(
    citer: Citer,
    asked: Continuation,
    query: string,
    options: F2GFindOptions,
  ): Promise<Identification> {
    const state = asked.read();
    const tensors = tidy(() => {
      const states = this.unasked ? tf.sub<tf.Tensor2D>(state, this.unasked) : state;
      const { identity, saliency } = citer.forward({ ...this.shown, states, queries: [query] });
      return saliency ? [identity, sigmoid(saliency)] : [identity];
    });
    const [logits, scores] = await Promise.all(tensors.map((one) => one.data())).finally(() => tf.dispose(tensors));
    return {
      probabilities: toProbabilities(Array.from(logits)),
      saliency: scores && { step: this.pool.time.step, scores: Array.from(scores) },
      measure: async (id) => {
        const { space, chat } = this.reader.tokenizer;
        // An answer often repeats its unit's times. Nothing is predicted from their last digit.
        const draft = [...new Clock(this.pool.time).writeSpan(this.pool.units[id])].slice(0, -1).map(chat.tokenOf);
        using answer = asked.fork().append([space.idToken(0, id)]);
        answer.draft(draft);
        return [await this.measure(answer, options)];
      },
    };
  }

  /** With no citation to make, the answer is put down to the unit that overlaps it most. */
  private async measureAlone(asked: Continuation, options: F2GFindOptions): Promise<Identification> {
    const measured = await this.measure(asked, options);
    const cited = citationTarget(this.pool.units, measured);
    return { probabilities: this.pool.units.map((_, id) => Number(id === cited)), measure: async () => [measured] };
  }

  private async measure(answer: Continuation, { sampling, answerTokens = 0 }: F2GFindOptions): Promise<Measurement> {
    const { decoder, tokenizer } = this.reader;
    expectCounts('find', { answerTokens }, 0);
    const span = await writeSpan(answer, tokenizer.chat, new Clock(this.pool.time), sampling);
    if (answerTokens === 0) return span;
    const most = Math.min(answerTokens, decoder.config.max_position_embeddings - answer.length);
    return { ...span, answer: await writeFreely(answer, tokenizer.chat, most, sampling) };
  }
}
