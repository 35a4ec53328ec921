import { decodeSafetensors, loadModel, openGlove } from '@vtg/core';
import { f2g } from '@vtg/f2g';
import { hero } from '@vtg/hero';

/** A `FileSource` of small files on the server. */
function served(folder) {
  const locate = (name) => `${folder}/${name}`;
  const whole = async (name) => new Uint8Array(await (await fetch(locate(name))).arrayBuffer());
  return {
    locate,
    size: async (name) => (await whole(name)).length,
    read: async (name, range) => (await whole(name)).subarray(range?.start, range?.end),
  };
}

/** The best three `[start, end, score]` for each query of the folder's test.jsonl. */
export async function answerQueries(folder) {
  const files = served(folder);
  const encoders = [await openGlove(files, 'glove.txt')];
  const model = await loadModel(await files.read('run/model.safetensors'), { models: [f2g, hero], encoders });
  const lines = new TextDecoder().decode(await files.read('test.jsonl'));
  const windows = [];
  for (const { vid, duration, query } of lines.trim().split('\n').map(JSON.parse)) {
    const { values, shape } = decodeSafetensors(await files.read(`features/${vid}.safetensors`)).arrays.features;
    const index = await model.index({ values, steps: shape[0], dim: shape[1], step: 1, duration });
    const { moments } = await index.find(query, { limit: 3 });
    windows.push(moments.map(({ start, end, score }) => [start, end, score]));
    index.dispose();
  }
  model.dispose();
  return windows;
}
