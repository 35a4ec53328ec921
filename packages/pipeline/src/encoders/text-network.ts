import type { PreTrainedModel, PreTrainedTokenizer } from '@huggingface/transformers';
import type { Vectors } from '@vtg/core';
import { longestBeginning } from './fitting.js';
import { type Pooling, pool, unitLength } from './pooling.js';
import { rowOf, Session } from './session.js';
import { importTransformers, type Transformers } from './transformers.js';

/** Larger batches leave the processor's cache, and are slower. */
const BATCH_TOKENS = 512;

/** A text's tokens, the model's start and end marks among them, and one vector of unit length for all of it. */
export interface Embedded extends Vectors {
  readonly sentence: Float32Array;
}

export interface TextNetworkOptions {
  /** The contents of `tokenizer.json` and `tokenizer_config.json`. */
  readonly tokenizer: object;
  readonly tokenizerConfig: { readonly tokenizer_class?: string };
  /** The most tokens that the model has positions for. */
  readonly positions: number;
  /** For a model that gives no `sentence_embedding` of its own. CLIP's `projection` stands for the tokens too. */
  readonly pooling: Pooling | 'projection';
  open(library: Transformers): Promise<PreTrainedModel>;
}

/** The indices of `texts` in batches of one length. Nothing is padded, so no work is wasted and no mask is trusted. */
function* batchesOf(texts: readonly (readonly number[])[]): Generator<number[]> {
  let batch: number[] = [];
  for (const at of [...texts.keys()].sort((a, b) => texts[a].length - texts[b].length)) {
    const { length } = texts[at];
    if (batch.length > 0 && (texts[batch[0]].length !== length || (batch.length + 1) * length > BATCH_TOKENS)) {
      yield batch;
      batch = [];
    }
    batch.push(at);
  }
  if (batch.length > 0) yield batch;
}

/** A pretrained text model in memory: its tokenizer and its ONNX session. */
export class TextNetwork {
  private constructor(
    private readonly library: Transformers,
    private readonly tokenizer: PreTrainedTokenizer,
    private readonly session: Session,
    private readonly pooling: TextNetworkOptions['pooling'],
    private readonly limit: number,
  ) {}

  static async load(options: TextNetworkOptions): Promise<TextNetwork> {
    const library = await importTransformers();
    // AutoTokenizer chooses the class in this way, but would fetch the files again.
    const name = options.tokenizerConfig.tokenizer_class?.replace(/Fast$/, '') ?? '';
    const Tokenizer: typeof PreTrainedTokenizer = Reflect.get(library, name) ?? library.PreTrainedTokenizer;
    const tokenizer = new Tokenizer(options.tokenizer, options.tokenizerConfig);
    const limit = Math.min(tokenizer.model_max_length, options.positions);
    return new TextNetwork(library, tokenizer, new Session(await options.open(library)), options.pooling, limit);
  }

  /** A text's token IDs. Throws if the model cannot take them all. */
  tokenize(text: string): number[] {
    const ids = this.tokenizer.encode(text);
    if (ids.length > this.limit)
      throw new RangeError(`the text has ${ids.length} tokens, and the text model takes at most ${this.limit}.`);
    return ids;
  }

  /** The text itself if the model can take all its tokens, or else its longest beginning of which that is true. */
  fit(text: string): string {
    return longestBeginning(text, (start) => this.tokenizer.encode(start).length <= this.limit, this.limit * 8);
  }

  /** Gives each text's index and vectors, the shortest first. The event loop turns between batches. */
  async *embed(texts: readonly (readonly number[])[]): AsyncGenerator<[number, Embedded]> {
    for (const batch of batchesOf(texts)) {
      const results = await this.run(batch.map((at) => texts[at]));
      for (const [row, at] of batch.entries()) yield [at, results[row]];
    }
  }

  private async run(batch: readonly (readonly number[])[]): Promise<Embedded[]> {
    const { Tensor, ones } = this.library;
    const shape = [batch.length, batch[0].length];
    const outputs = await this.session.run({
      input_ids: new Tensor('int64', BigInt64Array.from(batch.flat(), BigInt), shape),
      attention_mask: ones(shape),
    });
    const { pooling } = this;
    if (pooling === 'projection') {
      const projected = outputs.text_embeds; // [B, D]
      if (projected?.type !== 'float32')
        throw new Error('the text tower gives no float32 text_embeds. It must be exported with its projection.');
      return batch.map((_, row) => {
        const sentence = unitLength(rowOf(projected, row));
        return { values: sentence.slice(), steps: 1, dim: sentence.length, sentence };
      });
    }
    const tokens = outputs.last_hidden_state ?? outputs.token_embeddings; // [B, L, D]
    if (tokens?.type !== 'float32') throw new Error('the text model gives no float32 vector for each token.');
    const own = outputs.sentence_embedding;
    return batch.map((_, row) => {
      const vectors = { values: rowOf(tokens, row), steps: tokens.dims[1], dim: tokens.dims[2] };
      return { ...vectors, sentence: own ? unitLength(rowOf(own, row)) : pool(vectors, pooling) };
    });
  }

  async dispose(): Promise<void> {
    await this.session.dispose();
  }
}
