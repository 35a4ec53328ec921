import type { PreTrainedModel, PreTrainedTokenizer, Tensor } from '@huggingface/transformers';
import type { Vectors } from '@vtg/core';
import { type Pooling, pool, unitLength } from './pooling.js';
import { importTransformers, type Transformers } from './transformers.js';

/** Larger batches leave the processor's cache, and are slower. */
const BATCH_TOKENS = 512;

/** A text's tokens, the model's start and end marks among them, and one vector of unit length for all of it. */
export interface Embedded extends Vectors {
  readonly sentence: Float32Array;
}

export interface TextNetworkOptions {
  /** Where transformers.js finds the model, and the folder in it that has `model.onnx`. */
  readonly location: string;
  readonly subfolder: string;
  /** For a model that gives no `sentence_embedding` of its own. */
  readonly pooling: Pooling;
  readonly threads?: number;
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
    private readonly model: PreTrainedModel,
    private readonly pooling: Pooling,
  ) {}

  static async load({ location, subfolder, pooling, threads }: TextNetworkOptions): Promise<TextNetwork> {
    const library = await importTransformers();
    const tokenizer = await library.AutoTokenizer.from_pretrained(location);
    const model = await library.AutoModel.from_pretrained(location, {
      subfolder,
      dtype: 'fp32',
      session_options: { intraOpNumThreads: threads, interOpNumThreads: 1 },
    });
    return new TextNetwork(library, tokenizer, model, pooling);
  }

  /** A text's token IDs. Throws if the model cannot take them all. */
  tokenize(text: string): number[] {
    const ids = this.tokenizer.encode(text);
    const limit = Math.min(this.tokenizer.model_max_length, this.model.config.max_position_embeddings ?? Infinity);
    if (ids.length > limit)
      throw new RangeError(`the text has ${ids.length} tokens, and the text model takes at most ${limit}.`);
    return ids;
  }

  /** Gives each text's index and vectors, the shortest first. */
  async *embed(texts: readonly (readonly number[])[]): AsyncGenerator<[number, Embedded]> {
    for (const batch of batchesOf(texts)) {
      const results = await this.run(batch.map((at) => texts[at]));
      for (const [row, at] of batch.entries()) yield [at, results[row]];
    }
  }

  private async run(batch: readonly (readonly number[])[]): Promise<Embedded[]> {
    const { Tensor, ones } = this.library;
    const shape = [batch.length, batch[0].length];
    const outputs: Record<string, Tensor | undefined> = await this.model({
      input_ids: new Tensor('int64', BigInt64Array.from(batch.flat(), BigInt), shape),
      attention_mask: ones(shape),
    });
    const tokens = outputs.last_hidden_state ?? outputs.token_embeddings; // [B, L, D]
    if (tokens?.type !== 'float32') throw new Error('the text model gives no float32 vector for each token.');
    const rowOf = ({ data, size }: Tensor, row: number): Float32Array =>
      (data as Float32Array).slice((row * size) / batch.length, ((row + 1) * size) / batch.length);
    const own = outputs.sentence_embedding;
    return batch.map((_, row) => {
      const vectors = { values: rowOf(tokens, row), steps: tokens.dims[1], dim: tokens.dims[2] };
      return { ...vectors, sentence: own ? unitLength(rowOf(own, row)) : pool(vectors, this.pooling) };
    });
  }

  async dispose(): Promise<void> {
    await this.model.dispose();
  }
}
