// The model as it was published, asked for times in plain words. It writes freely, and its text is parsed.
import * as tf from '@tensorflow/tfjs';
import { openFeatures } from '@vtg/core/node';
import { parseTimeSpans } from '@vtg/metrics';
import { generate, KeyValueCache } from '@vtg/models';
import { openLanguageModel } from '@vtg/pipeline/node';
import { byVideo } from '../find/data.mjs';

const question = (query) => `When does this happen in the video: "${query}"? Give the start and the end in seconds.`;

/** Each query's answer. A text that names no span in the video has no moment. */
export async function answerZeroShot(reasoner, features, queries) {
  const [model, store] = [await openLanguageModel(reasoner), await openFeatures(features)];
  const { decoder, chat, towerId } = model;
  const answers = [];
  for (const own of byVideo(queries)) {
    const { visualTokens, steps, dim, step, duration } = await store.read(own[0].video, own[0].duration);
    const times = Array.from({ length: steps }, (_, at) => Math.min((at + 0.5) * step, duration));
    const shape = [steps, visualTokens.grid[0] * visualTokens.grid[1], dim];
    const prompt = model.prompt({ ...visualTokens, towerId, shape, times }, { duration });
    const cache = new KeyValueCache();
    tf.dispose(decoder.forward({ inputIds: prompt.inputIds, videos: prompt.videos, cache }));
    for (const { id, query } of own) {
      const inputIds = prompt.ask(question(query));
      const answer = chat.decode(await generate(decoder, { inputIds, cache, end: chat.end, maxTokens: 32 }));
      const spans = parseTimeSpans(answer).filter(({ start, end }) => start < Math.min(end, duration));
      answers.push({ id, moments: spans.slice(0, 1).map((span) => ({ ...span, score: 1 })) });
    }
    cache.dispose();
  }
  model.dispose();
  return answers;
}
