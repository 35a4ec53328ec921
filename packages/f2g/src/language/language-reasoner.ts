import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  crossEntropy,
  type EncodedText,
  embedding,
  type Features,
  highlightLoss,
  type LanguageModel,
  type Losses,
  Mask,
  type ModelInputs,
  Module,
  Rng,
  type Sequence,
  sigmoid,
  tidy,
  toSteps,
} from '@vtg/core';
import { expectCounts, expectWeights, withDefaults } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { type Llama, Lora } from '@vtg/models';
import { type EvidencePool, toTensors } from '../evidence/pool.js';
import type { F2GFindOptions } from '../extras.js';
import { citationShares, citationTarget } from '../reasoning/citations.js';
import type { Identification, Measurement, Reading, Reasoner, ReasonerBatch } from '../reasoning/reasoner.js';
import { toProbabilities } from '../reasoning/sampling.js';
import { CitationPointer } from './citation-pointer.js';
import { Clock } from './clock.js';
import { writeFreely, writeSpan } from './constrained.js';
import { Continuation } from './continuation.js';
import { IdOutputs } from './id-outputs.js';
import { buildPrompt, type PromptOptions } from './prompt.js';
import { PromptTokenizer } from './prompt-tokenizer.js';
import { TokenSpace } from './token-space.js';

/** The options of F2G that only its language reasoner reads. */
export interface LanguageOptions extends PromptOptions {
  /** Of LoRA, on all seven projections of each layer. Default 16. */
  readonly rank?: number;
  /** LoRA's update is multiplied by `alpha / rank`. Default 32. */
  readonly alpha?: number;
  /** Of each LoRA update's input. Default 0. */
  readonly loraDropout?: number;
  /** A video is shown as the means of this many equal stretches. Default 16. */
  readonly videoTokens?: number;
  /** Whether a unit's ID also gains by the steps in it that match the query. False is the paper's Eq. 16. Default true. */
  readonly pointer?: boolean;
}

export const LANGUAGE_DEFAULTS: Required<LanguageOptions> = {
  rank: 16,
  alpha: 32,
  loraDropout: 0,
  cite: true,
  showPool: true,
  videoTokens: 16,
  pointer: true,
};

/** `text` is the language model. It stays the caller's. The other options are F2G's, with its defaults. */
export interface LanguageReasonerOptions
  extends LanguageOptions,
    Pick<ModelInputs, 'videoDim' | 'text' | 'maxTokens' | 'seed'> {
  /** The width of the evidence tokens. */
  readonly dim?: number;
  /** `M`, the tokens of each unit. */
  readonly evidenceTokens?: number;
  /** `K`, the most units in a pool. */
  readonly poolSize?: number;
  /** The dropout rate in training. */
  readonly dropout?: number;
  /** The citation's target is `softmax(IoU / citationSoftness)` over the pool. */
  readonly citationSoftness?: number;
  /** The weight of the saliency loss. */
  readonly highlightWeight?: number;
  /** `α` of Eq. 18, the weight of the ID loss. */
  readonly idWeight?: number;
  /** `β` of Eq. 18, the weight of the time loss. */
  readonly timeWeight?: number;
}

const DEFAULTS = {
  ...LANGUAGE_DEFAULTS,
  dim: 64,
  evidenceTokens: 4,
  poolSize: 8,
  dropout: 0.2,
  citationSoftness: 0.25,
  highlightWeight: 5,
  idWeight: 1,
  timeWeight: 1,
  maxTokens: 0,
};

/** The check of the context length allows for a video of this many seconds. */
const LONG_VIDEO = 9999;

/** The path of a projection in a decoder's layer. Checkpoints name its LoRA factors by the two groups: `0.q_proj`. */
const PROJECTION = /^model\.layers\.(\d+)\.\w+\.(\w+_proj)$/;

/**
 * A {@link Reasoner} on a pretrained language model: it writes one span ID, then the times, then any free text. Its
 * loss is F2G's Eq. 18, and with the `pointer` a saliency loss whose weight `w` is `highlightWeight`.
 *
 * ```math
 * L = L_\text{LM} + \alpha L_\text{id} + \beta L_\text{time} + w L_\text{highlight}
 * ```
 *
 * @example
 * const text = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct');
 * const reasoner = new LanguageReasoner({ text, videoDim: 16, rank: 4 });
 * const model = new F2G({ videoDim: 16, textDim: text.dim, reasoner: () => reasoner });
 */
export class LanguageReasoner extends Module implements Reasoner {
  readonly adapter: Lora<Llama>;
  private readonly tokens: TokenSpace;
  private readonly pointer?: CitationPointer;
  private readonly ids?: IdOutputs;
  /** A #private field keeps its weights out of this module's parameters. */
  readonly #model: LanguageModel<Llama>;
  private readonly tokenizer: PromptTokenizer;
  private readonly options: typeof DEFAULTS;

  constructor({ text, ...given }: LanguageReasonerOptions) {
    super();
    const options = withDefaults(DEFAULTS, given);
    const { videoTokens, poolSize, idWeight, timeWeight, citationSoftness, highlightWeight } = options;
    const model = text as LanguageModel<Llama> | undefined;
    if (!model?.decoder)
      throw new VtgError(
        'MISMATCH',
        `This reasoner needs a language model, but the text encoder is ${model?.id ?? 'missing'}.`,
      );
    expectCounts('LanguageReasoner', { videoTokens, poolSize });
    expectWeights('LanguageReasoner', { idWeight, timeWeight, citationSoftness, highlightWeight });
    this.#model = model;
    this.options = options;
    const rng = new Rng(options.seed);
    try {
      this.tokens = new TokenSpace(model.decoder, {
        ...options,
        ...(!options.showPool && { evidenceTokens: 0 }),
        seed: rng.seed(),
      });
      this.tokenizer = new PromptTokenizer(model.chat, this.tokens, options);
      this.expectRoom();
      this.adapter = new Lora({
        base: model.decoder,
        targets: (path) => PROJECTION.test(path),
        nameOf: (path) => path.replace(PROJECTION, '$1.$2'),
        rank: options.rank,
        alpha: options.alpha,
        dropout: options.loraDropout,
        seed: rng.seed(),
      });
      if (!options.cite || !options.showPool) return;
      const stateDim = model.decoder.config.hidden_size;
      if (options.pointer) this.pointer = new CitationPointer({ ...options, stateDim, seed: rng.seed() });
      else this.ids = new IdOutputs(poolSize, stateDim);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /**
   * Eq. 18: `L_LM` over the answer's text, `α L_id` and `β L_time`. Only the answers' positions get logits. In a run's
   * lead-in the language model rests, and the IDs' logits are learned from the query's words alone.
   */
  loss(batch: ReasonerBatch, ctx?: Context): Losses {
    const { decoder } = this.#model;
    if (ctx?.leadIn)
      return tidy(() => this.citationLosses(tf.zeros([batch.units.length, decoder.config.hidden_size]), batch, ctx));
    const { tokens, parents, asked, labels } = this.tokenizer.pack(batch);
    const written = labels.filter(({ role }) => role !== 'id');
    const places = written.map(({ place }) => place);
    const wanted = written.map(({ token }) => token);
    const times = written.flatMap(({ role }, row) => (role === 'time' ? row : []));
    const digits = times.map((row) => wanted[row]);
    return tidy(() => {
      const inputsEmbeds = this.tokens.embed(tokens, { video: batch.video, evidence: batch.evidence?.values }, ctx);
      const hidden = this.adapter.forward({ inputsEmbeds, parents }, ctx).lastHiddenState; // [N, hidden_size]
      const logits = decoder.logits(embedding(hidden, places)); // [A, vocabulary]
      return {
        language: crossEntropy(logits, wanted),
        ...this.citationLosses(embedding(hidden, asked), batch, ctx),
        time: tf.mul(crossEntropy(embedding(logits, times), digits), this.options.timeWeight),
      };
    });
  }

  /** Passes the video's part of the prompt through the model, once for all its queries. */
  async read(video: Features, pool: EvidencePool): Promise<Reading> {
    const { tokenizer } = this;
    const prefix = new Continuation(this.adapter.adapted(), this.tokens);
    prefix.append([...tokenizer.before, ...tokenizer.context(buildPrompt(pool, '', this.options), 0)]);
    let steps: Sequence | undefined;
    try {
      ({ steps } = tidy(() => {
        const shown = toTensors(video, pool);
        return { state: prefix.read(shown), steps: this.pointer?.encodeVideo(shown.video) };
      }));
    } catch (error) {
      prefix.dispose();
      throw error;
    }
    return {
      identify: (query, options) => this.identify({ prefix, pool, steps }, query, options),
      dispose: () => {
        prefix.dispose();
        steps?.values.dispose();
      },
    };
  }

  private meanWords(queries: readonly string[]): tf.Tensor2D {
    const { decoder, chat } = this.#model;
    return tf.stack(queries.map((query) => tf.mean(decoder.embed(chat.encode(` ${query.trim()}`)), 0))) as tf.Tensor2D;
  }

  private citationLosses(states: tf.Tensor2D, batch: ReasonerBatch, ctx?: Context): Losses {
    const { pointer, ids } = this;
    const { video, units, times, targets } = batch;
    const { citationSoftness, idWeight, highlightWeight } = this.options;
    const mask = Mask.fromLengths(units.map(({ length }) => length));
    const idLoss = (logits: tf.Tensor2D): tf.Scalar =>
      tf.mul(crossEntropy(logits, tf.tensor2d(citationShares(batch, mask.shape[1], citationSoftness)), mask), idWeight);
    if (!pointer) return ids ? { id: idLoss(ids.forward(states, mask.shape[1])) } : {};
    const runs = units.map((pool, row) => pool.map((unit) => toSteps(unit, times[row])));
    const words = this.meanWords((batch.texts ?? []).map(({ query }) => query));
    const { identity, saliency } = pointer.forward({ states, words, steps: pointer.encodeVideo(video, ctx), runs });
    return { id: idLoss(identity), highlight: tf.mul(highlightLoss(saliency, video.mask, targets), highlightWeight) };
  }

  private async identify(
    { prefix, pool, steps }: { prefix: Continuation; pool: EvidencePool; steps?: Sequence },
    { text }: EncodedText,
    options: F2GFindOptions = {},
  ): Promise<Identification> {
    if (text === undefined)
      throw new TypeError("LanguageReasoner: it needs the query's text. A loaded Model's index passes that.");
    const asked = prefix.fork().append(this.tokenizer.question(buildPrompt(pool, text, this.options)));
    const dispose = (): void => asked.dispose();
    try {
      const { pointer, ids } = this;
      if (!pointer && !ids) {
        // With no citation to make, the answer is put down to the unit that overlaps it most.
        const measured = await this.measure(asked, pool, options);
        const cited = citationTarget(pool.units, measured);
        return {
          probabilities: pool.units.map((_, id) => Number(id === cited)),
          measure: async () => [measured],
          dispose,
        };
      }
      const runs = [pool.units.map((unit) => toSteps(unit, pool.time))];
      const states = asked.read();
      const tensors = tidy(() => {
        if (!pointer || !steps) return [(ids as IdOutputs).forward(states, pool.units.length)];
        const { identity, saliency } = pointer.forward({ states, words: this.meanWords([text]), steps, runs });
        return [identity, sigmoid(saliency)];
      });
      const [logits, scores] = await Promise.all(tensors.map((one) => one.data())).finally(() => tf.dispose(tensors));
      const measure = async (id: number): Promise<Measurement[]> => {
        const answer = asked.fork().append([this.tokens.idToken(id)]);
        return [await this.measure(answer, pool, options).finally(() => answer.dispose())];
      };
      return {
        probabilities: toProbabilities(Array.from(logits)),
        saliency: scores && { step: pool.time.step, scores: Array.from(scores) },
        measure,
        dispose,
      };
    } catch (error) {
      dispose();
      throw error;
    }
  }

  private async measure(
    answer: Continuation,
    { time }: EvidencePool,
    { sampling, answerTokens = 0 }: F2GFindOptions,
  ): Promise<Measurement> {
    const { chat, decoder } = this.#model;
    expectCounts('find', { answerTokens }, 0);
    const span = await writeSpan(answer, chat, new Clock(time), sampling);
    if (answerTokens === 0) return span;
    return {
      ...span,
      answer: await writeFreely(
        answer,
        chat,
        Math.min(answerTokens, decoder.config.max_position_embeddings - answer.length),
        sampling,
      ),
    };
  }

  /** Refuses now what would otherwise fail on some long query in the middle of a run. */
  private expectRoom(): void {
    const { tokenizer, options } = this;
    const time = { steps: 1, step: 0.1, duration: LONG_VIDEO };
    const whole = { start: 0, end: LONG_VIDEO };
    const prompt = buildPrompt({ time, units: new Array(options.poolSize).fill(whole) }, '', options);
    const fixed =
      tokenizer.before.length +
      tokenizer.context(prompt, 0).length +
      tokenizer.question(prompt).length +
      1 +
      new Clock(time).writeSpan(whole).length;
    const context = this.#model.decoder.config.max_position_embeddings;
    if (fixed + options.maxTokens <= context) return;
    throw new VtgError(
      'TOO_LARGE',
      `A prompt takes up to ${fixed} tokens, and its query up to ${options.maxTokens} more, but the model's context length is ${context}. Lower maxTokens, videoTokens, poolSize or evidenceTokens.`,
    );
  }
}
