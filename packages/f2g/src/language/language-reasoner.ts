import * as tf from '@tensorflow/tfjs';
import {
  type Batch,
  type Context,
  crossEntropy,
  embedding,
  type Features,
  highlightLoss,
  type LanguageModel,
  type Losses,
  Module,
  Rng,
  tidy,
} from '@vtg/core';
import {
  expectChoice,
  expectCounts,
  expectWeights,
  maskOfBatch,
  weighedByCount,
  withDefaults,
} from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { type Llama, Lora } from '@vtg/models';
import type { EvidencePool } from '../evidence/pool.js';
import { citationShares } from '../reasoning/citations.js';
import type { Reading, Reasoner, ReasonerBatch } from '../reasoning/reasoner.js';
import type { Citer, Shown } from './citing/citer.js';
import { EvidenceRows } from './citing/evidence-rows.js';
import { OwnRows } from './citing/own-rows.js';
import { CitationPointer } from './citing/pointer.js';
import { expectRoom } from './context-length.js';
import { LanguageReading } from './language-reading.js';
import { type LanguageReasonerOptions, REASONER_DEFAULTS } from './options.js';
import { pack, queriesOf } from './packing.js';
import { PromptTokenizer, readsVisualTokens } from './prompt-tokenizer.js';
import { RestingStates } from './resting-states.js';
import { TokenSpace } from './token-space.js';

const shownIn = (batch: ReasonerBatch): Shown => ({ ...batch, evidence: batch.evidence?.values });

const meanOverTokens = (logits: tf.Tensor2D, tokens: readonly number[]): tf.Scalar =>
  weighedByCount(crossEntropy(logits, tokens), tokens.length);

/** The path of a projection in a decoder's layer. Checkpoints name its LoRA factors by the two groups: `0.q_proj`. */
const PROJECTION = /^model\.layers\.(\d+)\.\w+\.(\w+_proj)$/;

/**
 * A {@link Reasoner} on a pretrained language or vision-language model: it writes one span ID, then the times, then any free text. Its
 * loss is F2G's Eq. 18, and with the pointer a saliency loss whose weight `w` is `highlightWeight`.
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
  /** `adapter.toPeft()` exports it. */
  readonly adapter: Lora<Llama>;
  private readonly tokens: TokenSpace;
  // At most one of these three gives the IDs' logits.
  private readonly pointer?: CitationPointer;
  private readonly ownRows?: OwnRows;
  private readonly evidenceRows?: EvidenceRows;
  /** A #private field keeps its weights out of this module's parameters. */
  readonly #decoder: Llama;
  private readonly tokenizer: PromptTokenizer;
  private readonly options: typeof REASONER_DEFAULTS;
  private resting?: RestingStates;

  constructor({ text, ...given }: LanguageReasonerOptions) {
    super();
    const options = withDefaults(REASONER_DEFAULTS, given);
    const { videoTokens, poolSize, idWeight, timeWeight, citationSoftness, highlightWeight, citation } = options;
    const model = text as LanguageModel<Llama> | undefined;
    if (!model?.decoder)
      throw new VtgError(
        'MISMATCH',
        `This reasoner needs a language model, but the text encoder is ${model?.id ?? 'missing'}.`,
      );
    expectCounts('LanguageReasoner', { videoTokens, poolSize });
    expectWeights('LanguageReasoner', { idWeight, timeWeight, citationSoftness, highlightWeight });
    expectChoice('LanguageReasoner', 'citation', citation, ['own', 'evidence', 'pointer']);
    const { decoder, chat } = model;
    this.#decoder = decoder;
    this.options = options;
    const rng = new Rng(options.seed);
    try {
      this.tokens = new TokenSpace(decoder, {
        ...options,
        ...(!options.showPool && { evidenceTokens: 0 }),
        ...(readsVisualTokens(model) && { videoTokens: 0 }),
        seed: rng.seed(),
      });
      this.tokenizer = new PromptTokenizer(model, this.tokens, options);
      expectRoom(model, this.tokenizer, options);
      this.adapter = new Lora({
        base: decoder,
        targets: (path) => PROJECTION.test(path),
        nameOf: (path) => path.replace(PROJECTION, '$1.$2'),
        rank: options.rank,
        alpha: options.alpha,
        dropout: options.loraDropout,
        seed: rng.seed(),
      });
      if (!this.tokenizer.cites) return;
      const own = { ...options, stateDim: decoder.config.hidden_size, seed: rng.seed() };
      if (citation === 'own') this.ownRows = new OwnRows(own);
      else if (citation === 'evidence') this.evidenceRows = new EvidenceRows(own);
      else this.pointer = new CitationPointer(own, (query) => decoder.embed(chat.encode(` ${query.trim()}`)));
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  async prepare(batch: Batch, ctx?: Context): Promise<void> {
    const rests = ctx?.leadIn && this.evidenceRows;
    this.resting = rests ? (this.resting ?? new RestingStates(this.#decoder, this.tokenizer)) : undefined;
    await this.resting?.prepare(queriesOf(batch));
  }

  /**
   * Eq. 18: `L_LM` over the answer's text, `α L_id` and `β L_time`. Only the answers' positions get logits. In a run's
   * lead-in the language model rests and sees no video, and only the IDs' logits are learned.
   */
  loss(batch: ReasonerBatch, ctx?: Context): Losses {
    if (ctx?.leadIn) return tidy(() => this.leadInLosses(batch, ctx));
    const withEmptyQuery = this.evidenceRows !== undefined;
    const { tokens, parents, videos, asked, unasked, labels } = pack(this.tokenizer, batch, { withEmptyQuery });
    const written = labels.filter(({ role }) => role !== 'id');
    const places = written.map(({ place }) => place);
    const wanted = written.map(({ token }) => token);
    const times = written.flatMap(({ role }, row) => (role === 'time' ? row : []));
    const digits = times.map((row) => wanted[row]);
    return tidy(() => {
      const inputsEmbeds = this.tokens.embed(tokens, this.slots(shownIn(batch), ctx));
      const hidden = this.adapter.forward({ inputsEmbeds, parents, videos }, ctx).lastHiddenState; // [N, hidden_size]
      const logits = this.#decoder.logits(embedding(hidden, places)); // [A, vocabulary]
      const states = embedding(hidden, asked); // [B, hidden_size]
      return {
        language: meanOverTokens(logits, wanted),
        ...this.citationLosses(withEmptyQuery ? tf.sub(states, embedding(hidden, unasked)) : states, batch, ctx),
        time: tf.mul(meanOverTokens(embedding(logits, times), digits), this.options.timeWeight),
      };
    });
  }

  /** Passes the video's part of the prompt through the model, once for all its queries. */
  async read(video: Features, pool: EvidencePool): Promise<Reading> {
    const reader = {
      decoder: this.adapter.adapted(),
      tokenizer: this.tokenizer,
      citer: this.citer,
      withEmptyQuery: this.evidenceRows !== undefined,
      slots: (shown: Shown) => this.slots(shown),
    };
    return new LanguageReading(reader, video, pool);
  }

  private get citer(): Citer | undefined {
    return this.pointer ?? this.ownRows ?? this.evidenceRows;
  }

  private slots(shown: Shown, ctx?: Context): tf.Tensor2D {
    return this.tokens.slots(shown, this.evidenceRows?.embed(shown), ctx);
  }

  private leadInLosses(batch: ReasonerBatch, ctx: Context): Losses {
    if (!this.evidenceRows)
      return this.citationLosses(tf.zeros([batch.units.length, this.#decoder.config.hidden_size]), batch, ctx);
    this.resting ??= new RestingStates(this.#decoder, this.tokenizer);
    return this.citationLosses(this.resting.of(queriesOf(batch)), batch, ctx);
  }

  private citationLosses(states: tf.Tensor2D, batch: ReasonerBatch, ctx?: Context): Losses {
    if (!this.citer) return {};
    const { citationSoftness, idWeight, highlightWeight } = this.options;
    const mask = maskOfBatch(
      batch.units.map(({ length }) => length),
      ctx,
    );
    const shares = tf.tensor2d(citationShares(batch, mask.shape[1], citationSoftness));
    const { identity, saliency } = this.citer.forward({ ...shownIn(batch), states, queries: queriesOf(batch) }, ctx);
    const id = tf.mul<tf.Scalar>(crossEntropy(identity, shares, mask), idWeight);
    if (!this.pointer || !saliency) return { id };
    return { id, highlight: tf.mul(highlightLoss(saliency, batch.video.mask, batch.targets), highlightWeight) };
  }
}
