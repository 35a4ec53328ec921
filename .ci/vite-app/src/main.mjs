// `?backend=wasm&model=f2g` answers the queries in public/f2g with the model saved there, and shows the result as JSON.
import { useFastBackend } from '@vtg/kernels';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { createFinder } from '@vtg/pipeline';
import { answerQueries } from './answer.mjs';

const BACKENDS = { wasm: useFastBackend, webgpu: useWebGpu };

async function main(search) {
  const { description } = await BACKENDS[search.get('backend')]();
  const windows = await answerQueries(`/${search.get('model')}`);
  // Only the browser's form of the finder refuses a path.
  const refusal = await (await createFinder()).index('talk.mp4').catch(({ message }) => message);
  const cues = [{ start: 0, end: 2, text: 'a person sits down' }];
  const index = async (text) => (await createFinder({ frames: false, text })).index({ cues });
  const found = await (await index('/bert')).find('a person');
  // This app has no transformers.js, which an ONNX export needs.
  const withoutOnnx = await index('/text-model').catch(({ message }) => message);
  return { description, windows, refusal, found, withoutOnnx };
}

main(new URLSearchParams(location.search))
  .catch((error) => ({ error: error.stack }))
  .then((result) => {
    document.querySelector('output').textContent = JSON.stringify(result);
  });
