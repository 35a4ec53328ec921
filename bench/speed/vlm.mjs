import * as tf from '@tensorflow/tfjs';
import { crossEntropy, embedding, Module } from '@vtg/core';
import { loadVideoLanguageModel, loadVisionTower } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { encoding } from './encoders.mjs';
import { randomAdapter } from './language.mjs';
import { QUERIES, SAMPLE_SECONDS, samplePictures } from './real-inputs.mjs';
import { lossAndNorm, prefixed, stepper } from './training.mjs';

/** One frame through the tower and the connector. Each token is a vector of the outputs. */
export async function vlmFrame({ model, dtype, pictures }) {
  const tower = await loadVisionTower(await openModelFiles(model), { dtype });
  const pixels = samplePictures(pictures, tower.frameSize().width);
  return encoding({ pixels }, tf.split(pixels, pictures), (pixelValues) =>
    tf.squeeze(tower.forward({ pixelValues }).tokens, [0]),
  );
}

/** The sample video's tokens. They are the step's input, so they are the same whatever type the decoder has. */
async function sampleTokens(files, frames) {
  const tower = await loadVisionTower(files, { dtype: 'int8' });
  const pictures = tf.split(samplePictures(frames, tower.frameSize().width), frames);
  const tokens = tf.concat(pictures.map((pixelValues) => tower.forward({ pixelValues }).tokens));
  tower.dispose();
  const side = Math.sqrt(tokens.shape[1]);
  const times = pictures.map((_, at) => ((at + 0.5) * SAMPLE_SECONDS) / frames);
  return {
    towerId: tower.id,
    shape: tokens.shape,
    values: tokens.dataSync(),
    deepstack: [],
    grid: [side, side],
    times,
  };
}

/** One sequence: the video's prompt, and then each question with its answer as a branch from the prompt's end. */
function packed({ chat }, prompt, questions) {
  const inputIds = [...prompt.inputIds];
  const parents = inputIds.map((_, at) => at - 1);
  const [places, targets] = [[], []];
  for (const [at, query] of QUERIES.slice(0, questions).entries()) {
    const answer = [...chat.encode(` From ${8 * at} to ${8 * at + 8} seconds.`), chat.end];
    const branch = [...prompt.ask(`When does the video show this: ${query}?`), ...answer.slice(0, -1)];
    parents.push(...branch.map((_, token) => (token === 0 ? prompt.inputIds.length : inputIds.length + token) - 1));
    inputIds.push(...branch);
    places.push(...answer.map((_, token) => inputIds.length - answer.length + token));
    targets.push(...answer);
  }
  return { inputIds, parents, places, targets };
}

/** A decoder under LoRA, with a loss on the answers about one video. */
class Tuned extends Module {
  constructor(decoder, options) {
    super();
    this.adapter = randomAdapter(decoder, options);
  }

  loss({ inputIds, parents, places, targets, videos }) {
    const decoder = this.adapter.adapted();
    const { lastHiddenState } = decoder.forward({ inputIds, parents, videos });
    return { answer: crossEntropy(decoder.logits(embedding(lastHiddenState, places)), targets) };
  }
}

export async function vlmStep(options) {
  const files = await openModelFiles(options.model);
  const video = await sampleTokens(files, options.frames);
  const model = await loadVideoLanguageModel(files, { dtype: options.dtype });
  const prompt = model.prompt(video, { duration: SAMPLE_SECONDS });
  const sequence = packed(model, prompt, options.questions);
  const batch = { ...sequence, videos: prompt.videos };
  const tuned = new Tuned(model.decoder, options);
  const check = lossAndNorm(() => tuned.loss(batch).answer, tuned.parameters());
  const lists = Object.fromEntries(Object.entries(sequence).map(([name, list]) => [name, tf.tensor(list)]));
  return {
    shared: {
      ...prefixed('weights', await tuned.weights()),
      ...prefixed('batch', lists),
      visual: { shape: video.shape, values: video.values },
    },
    check,
    outputs: () => check,
    note: `${batch.inputIds.length} tokens, of which ${prompt.inputIds.length} are the video's prompt`,
    run: stepper(tuned, [batch]),
  };
}
