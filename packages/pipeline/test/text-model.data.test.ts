import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { openTextModel } from '../src/node.js';

// From Python's transformers on sentence-transformers/all-MiniLM-L6-v2, one text at a time: the number of tokens, the
// start of the third token's vector, and the end of the tokens' mean at unit length.
const EXPECTED = [
  ['A person opens the door.', 8, [-0.532587, -0.002412, -0.090114], [0.018307, 0.037686, -0.01262]],
  ['Someone walks into a café', 7, [0.579192, -0.407414, 0.5074], [0.037213, -0.004303, -0.086273]],
  ['a dog catches a red frisbee', 10, [0.04829, -0.370583, 0.092555], [0.05003, 0.016414, 0.059652]],
];

test("MiniLM's ONNX export, downloaded by name, gives PyTorch's vectors in any batch", {
  timeout: 600_000,
}, async () => {
  const text = await openTextModel('Xenova/all-MiniLM-L6-v2', { cache: folderWith(), threads: 1 });
  const [, ...encoded] = await text.encode(['The man closes a window.', ...EXPECTED.map(([query]) => query)]);
  expect(text).toMatchObject({
    id: expect.stringMatching(/^all-MiniLM-L6-v2@19204a4618cd-/),
    dim: 384,
    englishOnly: true,
  });
  EXPECTED.forEach(([, steps, token, sentence], at) => {
    expect(encoded[at].steps).toBe(steps);
    expectClose(encoded[at].values.subarray(768, 771), token, 1e-5);
    expectClose(encoded[at].sentence.subarray(-3), sentence, 1e-5);
  });
  await expect(text.encode(['door '.repeat(511)])).rejects.toThrow('513 tokens, and the text model takes at most 512');
});
