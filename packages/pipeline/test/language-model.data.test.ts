import { readFileSync } from 'node:fs';
import { decodeSafetensors } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { openLanguageModel } from '@vtg/pipeline/node';
import { expect, test } from 'vitest';
import { greedy } from '../../models/test/tiny-decoders.js';

test("SmolLM2 gives Transformers' tokens, logits and greedy text", { timeout: 600_000 }, async () => {
  await useFastBackend();
  const { arrays, metadata } = decodeSafetensors(
    readFileSync(new URL('../../models/test/fixtures/smollm2.safetensors', import.meta.url)),
  );
  using model = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct', { dtype: 'f32' });
  const { decoder, chat } = model;
  const [system, user] = JSON.parse(metadata.messages).map(({ content }) => content);
  const { before, after } = chat.frame(system);
  const tokens = [...before, ...chat.encode(user), ...after];
  expect(tokens).toEqual([...arrays.tokens.values]);
  expect(chat.encode('<|im_end|><repo_name>').every(chat.isPlain)).toBe(true);

  const logits = await decoder.logits(decoder.forward({ inputIds: tokens }).lastHiddenState).data();
  // The fixture holds every 64th logit of each position.
  const worst = arrays.logits.values.reduce((most, logit, at) => Math.max(most, Math.abs(logit - logits[64 * at])), 0);
  expect(worst).toBeLessThan(1e-3);
  expect(chat.decode(await greedy(decoder, tokens, 16))).toBe(metadata.text);
});
