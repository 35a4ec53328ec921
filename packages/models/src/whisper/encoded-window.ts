import * as tf from '@tensorflow/tfjs';
import { Rng, tidy } from '@vtg/core';
import { nextTask } from '../encoders/on-demand.js';
import { KeyValueCache } from '../key-value-cache.js';
import { addHead, alignTokens } from './alignment.js';
import { type Draft, isRepetitive, type Signs, type WindowDecoder } from './guards.js';
import { STEP } from './loudness.js';
import { chooseToken, probabilityOf } from './sampling.js';
import type { TimedText } from './segments.js';
import { promptOf, type Vocabulary } from './vocabulary.js';
import type { SoundKeysAndValues, Whisper } from './whisper.js';

/** A Whisper network with its tokenizer. */
export interface SpeechModel {
  readonly network: Whisper;
  readonly vocabulary: Vocabulary;
  /** The tokens that open a description of a sound, such as "[Music]". */
  readonly describing: readonly number[];
  textOf(tokens: readonly number[]): string;
}

/** A draft is checked for a loop after every so many tokens, so that one is not written to the end. */
const LOOP_CHECK = 32;

const read = async (tensor: tf.Tensor): Promise<Float32Array> =>
  (await tensor.data().finally(() => tensor.dispose())) as Float32Array;

async function takeTurn(signal?: AbortSignal): Promise<void> {
  await nextTask();
  signal?.throwIfAborted();
}

/** As `network.encode`, but the event loop turns between the layers. */
async function encodeInTurns(network: Whisper, samples: Float32Array, signal?: AbortSignal) {
  const { encoder } = network.model;
  let x = tidy(() => encoder.embed(network.features(samples)));
  try {
    for (const layer of encoder.layers) {
      await takeTurn(signal);
      const input = x;
      x = layer.forward(input);
      input.dispose();
    }
    await takeTurn(signal);
    return tidy(() => network.keysAndValues(encoder.finish(x)));
  } finally {
    x.dispose();
  }
}

/** One window of sound that has passed the encoder, and can be decoded any number of times. */
export class EncodedWindow implements WindowDecoder {
  private constructor(
    private readonly model: SpeechModel,
    private readonly sound: SoundKeysAndValues[],
    private readonly steps: number,
    private readonly signal?: AbortSignal,
  ) {}

  static async of(model: SpeechModel, samples: Float32Array, signal?: AbortSignal): Promise<EncodedWindow> {
    const sound = await encodeInTurns(model.network, samples, signal);
    return new EncodedWindow(model, sound, Math.ceil(samples.length / STEP), signal);
  }

  async detect(): Promise<Signs> {
    const { vocabulary, describing } = this.model;
    const { start, end, noSpeech, languages } = vocabulary;
    const logits = await this.nextLogits([start]);
    const ofLanguages = Float32Array.from(languages.values(), (token) => logits[token]);
    const ofText = (await this.nextLogits(promptOf(vocabulary, 'en'))).subarray(0, end + 1);
    return {
      noSpeechProbability: probabilityOf([noSpeech], logits),
      wordlessProbability: probabilityOf([...describing, end], ofText),
      languages: new Map([...languages.keys()].map((code, at) => [code, probabilityOf([at], ofLanguages)])),
    };
  }

  async decode(language: string, temperature: number): Promise<Draft> {
    const { network, vocabulary, describing, textOf } = this.model;
    const { end, suppressedFirst } = vocabulary;
    const suppressed = [...vocabulary.suppressed, ...describing];
    const prompt = promptOf(vocabulary, language);
    // The seed is the same in every window, so that a resumed transcript equals an unbroken one.
    const rng = new Rng(temperature);
    const tokens: number[] = [];
    let [total, isFinished] = [0, false];
    const cache = new KeyValueCache();
    try {
      while (prompt.length + tokens.length < network.config.max_target_positions) {
        const isFirst = tokens.length === 0;
        const logits = (await this.nextLogits(isFirst ? prompt : tokens.slice(-1), cache)).subarray(0, end + 1);
        for (const token of isFirst ? [...suppressed, ...suppressedFirst] : suppressed) logits[token] = -Infinity;
        const { token, logProbability } = chooseToken(logits, temperature, rng);
        total += logProbability;
        isFinished = token === end;
        if (isFinished) break;
        tokens.push(token);
        if (tokens.length % LOOP_CHECK === 0 && (await isRepetitive(textOf(tokens)))) break;
      }
    } finally {
      cache.dispose();
    }
    return { language, tokens, text: textOf(tokens), meanLogProbability: total / (tokens.length + 1), isFinished };
  }

  async align({ language, tokens }: Draft): Promise<TimedText[]> {
    const { network, vocabulary, textOf } = this.model;
    const prompt = promptOf(vocabulary, language);
    // A position attends to the token that it predicts. The rows before and after the text's take the sound around it.
    const [first, rows] = [prompt.length - 2, tokens.length + 2];
    const scores = new Float32Array(rows * this.steps);
    await takeTurn(this.signal);
    const inputs = { inputIds: [...prompt, ...tokens], sound: this.sound, attentionHeads: vocabulary.alignmentHeads };
    const heads = tidy(() => network.forward(inputs).crossAttentions);
    try {
      for (const head of heads) addHead(scores, (await read(head)).subarray(first * head.shape[1]), rows);
    } finally {
      tf.dispose(heads);
    }
    const steps = alignTokens(scores, rows).slice(1);
    const pieces: TimedText[] = [];
    for (let from = 0, to = 1; to <= tokens.length; to++) {
      const text = textOf(tokens.slice(from, to));
      // A character's bytes may lie in several tokens.
      if (text.endsWith('\uFFFD') && to < tokens.length) continue;
      pieces.push({ text: text.replaceAll('\uFFFD', ''), start: steps[from].start, end: steps[to - 1].end });
      from = to;
    }
    return pieces;
  }

  dispose(): void {
    tf.dispose(this.sound);
  }

  /** The logits of the token after these. */
  private async nextLogits(inputIds: readonly number[], cache?: KeyValueCache): Promise<Float32Array> {
    const { network } = this.model;
    await takeTurn(this.signal);
    return read(
      tidy(() => {
        const { lastHiddenState } = network.forward({ inputIds, sound: this.sound, cache });
        return network.logits(tf.slice(lastHiddenState, inputIds.length - 1));
      }),
    );
  }
}
