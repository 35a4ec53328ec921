import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  crossEntropy,
  type EncodedText,
  embedding,
  expectCounts,
  expectWeights,
  type Features,
  type FindOptions,
  type Losses,
  type ModelInputs,
  Module,
  Rng,
  tidy,
  withDefaults,
} from '@vtg/core';
import { type EvidencePool, toTensors } from '../evidence/pool.js';
import { citationTarget } from '../reasoning/citations.js';
import type { Identification, Measurement, Reading, Reasoner, ReasonerBatch } from '../reasoning/reasoner.js';
import { toProbabilities } from '../reasoning/sampling.js';
import { Clock } from './clock.js';
import { writeFreely, writeSpan } from './constrained.js';
import { Continuation } from './continuation.js';
import type { LanguageModel } from './model/language-model.js';
import { LORA_DEFAULTS, LoraAdapter, type LoraOptions } from './model/lora.js';
import { buildPrompt, type PromptOptions } from './prompt.js';
import { TokenSpace } from './token-space.js';
import { type Role, Scribe } from './transcript.js';

export interface LanguageOptions extends LoraOptions, PromptOptions {
  /** A video is shown as the means of this many equal stretches. Default 16. */
  readonly videoTokens?: number;
}

export const LANGUAGE_DEFAULTS: Required<LanguageOptions> = {
  ...LORA_DEFAULTS,
  cite: true,
  showPool: true,
  videoTokens: 16,
};

/** `text` is the language model. It stays the caller's. The other options are F2G's, with its defaults. */
export interface LanguageReasonerOptions
  extends LanguageOptions,
    Pick<ModelInputs, 'videoDim' | 'text' | 'maxTokens' | 'seed'> {
  readonly dim?: number;
  readonly evidenceTokens?: number;
  readonly poolSize?: number;
  readonly dropout?: number;
  readonly idWeight?: number;
  readonly timeWeight?: number;
}

const DEFAULTS = {
  ...LANGUAGE_DEFAULTS,
  dim: 64,
  evidenceTokens: 4,
  poolSize: 8,
  dropout: 0.2,
  idWeight: 1,
  timeWeight: 1,
  maxTokens: 0,
};

/** The check of the context length allows for a video of this many seconds. */
const LONG_VIDEO = 9999;

/** The chance that each step lies in the cited unit. */
function saliencyOf({ units, time }: EvidencePool, probabilities: readonly number[]): Identification['saliency'] {
  const scores = Array.from({ length: time.steps }, (_, at) => {
    const middle = Math.min((at + 0.5) * time.step, time.duration);
    return units.reduce(
      (sum, { start, end }, id) => sum + (start <= middle && middle <= end ? probabilities[id] : 0),
      0,
    );
  });
  return { step: time.step, scores };
}

/** A {@link Reasoner} on a pretrained language model: it writes one span ID, then the times, then any free text. */
export class LanguageReasoner extends Module implements Reasoner {
  readonly adapter: LoraAdapter;
  readonly tokens: TokenSpace;
  private readonly model: LanguageModel;
  private readonly scribe: Scribe;
  private readonly options: typeof DEFAULTS;

  constructor(given: LanguageReasonerOptions) {
    super();
    const options = withDefaults(DEFAULTS, given);
    const { videoTokens, poolSize, idWeight, timeWeight } = options;
    const model = given.text as LanguageModel | undefined;
    if (!model?.decoder)
      throw new TypeError(`This reasoner needs a language model, but the text encoder is ${model?.id ?? 'missing'}.`);
    expectCounts('LanguageReasoner', { videoTokens, poolSize });
    expectWeights('LanguageReasoner', { idWeight, timeWeight });
    this.model = model;
    this.options = options;
    const rng = new Rng(options.seed);
    try {
      this.tokens = new TokenSpace({
        ...options,
        ...(!options.showPool && { evidenceTokens: 0 }),
        decoder: model.decoder,
        seed: rng.seed(),
      });
      this.scribe = new Scribe(model.chat, this.tokens, options);
      this.expectRoom();
      this.adapter = new LoraAdapter({ ...options, config: model.decoder.config, seed: rng.seed() });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Eq. 18: `L_LM` over all answer tokens, `α L_id` and `β L_time`. Only the answers' positions get logits. */
  loss(batch: ReasonerBatch, ctx?: Context): Losses {
    const { decoder } = this.model;
    const { tokens, parents, labels } = this.scribe.transcribe(batch);
    return tidy(() => {
      const embeddings = this.tokens.embed(tokens, { video: batch.video, evidence: batch.evidence?.values }, ctx);
      const { hidden } = decoder.forward({ embeddings, parents, adapter: this.adapter }, ctx);
      const states = embedding(
        hidden,
        labels.map(({ place }) => place),
      );
      const logits = tf.concat([decoder.logits(states), this.tokens.idLogits(states)], 1); // [A, vocabulary + K]
      const entropy = (role: Role, weight: number): tf.Scalar => {
        const rows = labels.flatMap((label, row) => (label.role === role ? row : []));
        return tf.mul(
          crossEntropy(
            embedding(logits, rows),
            rows.map((row) => labels[row].token),
          ),
          weight,
        );
      };
      return {
        language: crossEntropy(
          logits,
          labels.map(({ token }) => token),
        ),
        ...(this.cites && { id: entropy('id', this.options.idWeight) }),
        time: entropy('time', this.options.timeWeight),
      };
    });
  }

  /** Passes the video's part of the prompt through the model, once for all its queries. */
  async read(video: Features, pool: EvidencePool): Promise<Reading> {
    const { scribe, adapter, tokens, model } = this;
    const prefix = new Continuation({ decoder: model.decoder, adapter, tokens });
    prefix.append([...scribe.before, ...scribe.context(buildPrompt(pool, '', this.options), 0)]);
    tidy(() => prefix.read(toTensors(video, pool)));
    return {
      identify: (query, options) => this.identify(prefix, pool, query, options),
      dispose: () => prefix.dispose(),
    };
  }

  private get cites(): boolean {
    return this.options.cite && this.options.showPool;
  }

  private async identify(
    prefix: Continuation,
    pool: EvidencePool,
    { text }: EncodedText,
    options: FindOptions = {},
  ): Promise<Identification> {
    if (text === undefined)
      throw new TypeError("LanguageReasoner: it needs the query's text. A loaded Model's index passes that.");
    const asked = prefix.fork().append(this.scribe.question(buildPrompt(pool, text, this.options)));
    const dispose = (): void => asked.dispose();
    try {
      if (!this.cites) {
        // With no citation to make, the answer is put down to the unit that overlaps it most.
        const measured = await this.measure(asked, pool, options);
        const cited = citationTarget(pool.units, measured);
        return {
          probabilities: pool.units.map((_, id) => Number(id === cited)),
          measure: async () => [measured],
          dispose,
        };
      }
      const probabilities = toProbabilities((await asked.logits('ids')).slice(0, pool.units.length));
      const measure = async (id: number): Promise<Measurement[]> => {
        const answer = asked.fork().append([this.tokens.idToken(id)]);
        return [await this.measure(answer, pool, options).finally(() => answer.dispose())];
      };
      return { probabilities, saliency: saliencyOf(pool, probabilities), measure, dispose };
    } catch (error) {
      dispose();
      throw error;
    }
  }

  private async measure(
    answer: Continuation,
    { time }: EvidencePool,
    { sampling, answerTokens = 0 }: FindOptions,
  ): Promise<Measurement> {
    const { chat, decoder } = this.model;
    expectCounts('find', { answerTokens }, 0);
    const span = await writeSpan(answer, chat, new Clock(time), sampling);
    if (answerTokens === 0) return span;
    return {
      ...span,
      answer: await writeFreely(answer, chat, Math.min(answerTokens, decoder.config.context - answer.length), sampling),
    };
  }

  /** Refuses now what would otherwise fail on some long query in the middle of a run. */
  private expectRoom(): void {
    const { scribe, options } = this;
    const time = { steps: 1, step: 0.1, duration: LONG_VIDEO };
    const whole = { start: 0, end: LONG_VIDEO };
    const prompt = buildPrompt({ time, units: new Array(options.poolSize).fill(whole) }, '', options);
    const fixed =
      scribe.before.length +
      scribe.context(prompt, 0).length +
      scribe.question(prompt).length +
      1 +
      new Clock(time).writeSpan(whole).length;
    const { context } = this.model.decoder.config;
    if (fixed + options.maxTokens <= context) return;
    throw new RangeError(
      `A prompt takes up to ${fixed} tokens, and its query up to ${options.maxTokens} more, but the model's context length is ${context}. Lower maxTokens, videoTokens, poolSize or evidenceTokens.`,
    );
  }
}
