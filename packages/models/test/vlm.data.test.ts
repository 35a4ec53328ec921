import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { useFastBackend } from '@vtg/kernels';
import { generate, KeyValueCache, loadVideoLanguageModel, loadVisionTower } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { beforeAll, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import reference from './fixtures/smolvlm2.safetensors';
import { everyNth, referenceIn } from './tiny-vlms.js';

const expected = referenceIn(reference);
const SLOW = { timeout: 900_000 };

beforeAll(() => useFastBackend());

/** Shows the model the frame that Transformers saw. */
async function watch(dtype) {
  const picture = fileURLToPath(new URL('fixtures/smolvlm2-frame.png', import.meta.url));
  const pixels = execFileSync('ffmpeg', ['-v', 'error', '-i', picture, '-pix_fmt', 'rgb24', '-f', 'rawvideo', '-']);
  const files = await openModelFiles('HuggingFaceTB/SmolVLM2-256M-Video-Instruct');
  using tower = await loadVisionTower(files, { dtype });
  const video = await tower.encode([
    { ...tower.frameSize({ width: 480, height: 270 }, 1), pixels, time: expected.time },
  ]);

  using model = await loadVideoLanguageModel(files, { dtype });
  const { decoder, chat } = model;
  const prompt = model.prompt(video, { duration: expected.duration });
  const asked = prompt.ask(expected.question);
  const whole = { inputIds: [...prompt.inputIds, ...asked], videos: prompt.videos };
  const logits = await decoder.logits(decoder.forward(whole).lastHiddenState, everyNth(256, expected.logits)).data();
  using cache = new KeyValueCache();
  decoder.forward({ ...prompt, cache });
  const caption = chat.decode(await generate(decoder, { inputIds: asked, cache, end: chat.end, maxTokens: 24 }));
  const marked = prompt.ask('<image><end_of_utterance><|im_start|>').filter((token) => !chat.isPlain(token));
  return { video, inputIds: whole.inputIds, logits, caption, marked: chat.decode(marked) };
}

test('SmolVLM2 at f32 is within 1e-3 of Transformers on a real frame, and writes its caption', SLOW, async () => {
  const { video, inputIds, logits, caption, marked } = await watch('f32');
  expect(video.shape).toEqual([1, 64, 576]);
  expectClose(video.values, expected.visual.values, 1e-3, 'visual tokens');
  expect(inputIds).toEqual([...expected.tokens.values]);
  expectClose(logits, expected.logits.values, 1e-3, 'logits');
  expect(caption).toBe(expected.caption);
  expect(marked).toBe('<end_of_utterance>');
});

test('SmolVLM2 at int8 gives tokens near those, and still sees the scene', SLOW, async () => {
  const { video, caption } = await watch('int8');
  const cosines = Array.from({ length: 64 }, (_, token) => {
    const [ours, theirs] = [video, expected.visual].map(({ values }) =>
      values.subarray(576 * token, 576 * (token + 1)),
    );
    return ours.reduce((sum, value, at) => sum + value * theirs[at], 0) / Math.hypot(...ours) / Math.hypot(...theirs);
  });
  expect(Math.min(...cosines)).toBeGreaterThan(0.995);
  expect(caption).toMatch(/woman.*floor/);
});
