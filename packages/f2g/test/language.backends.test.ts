import * as tf from '@tensorflow/tfjs';
import { gradients, Rng } from '@vtg/core';
import { F2G } from '@vtg/f2g';
import { loadLanguageModel } from '@vtg/models';
import { expect, test } from 'vitest';
import { sourceOf } from '../../models/test/memory-files.js';
import { tinyFiles } from '../../models/test/tiny-decoders.js';
import { batch, features, read, TINY, training } from './inputs.js';

test('F2G on a language model trains all but that model, answers, and leaks nothing', async () => {
  const pairs = { ...batch(), texts: [{ query: 'sits' }, { query: 'eats', answer: 'Yes.' }] };
  const before = tf.memory().numTensors;
  const text = await loadLanguageModel(sourceOf(tinyFiles('qwen2')));
  const model = new F2G({ ...TINY, reasoner: 'language', text, videoTokens: 2, rank: 2 });
  const pools = await model.prepare(pairs, training());
  const found = gradients(() => tf.addN(Object.values(model.loss(pairs, pools, training()))), model.parameters());
  expect(
    Object.keys(model.parameters()).filter((path) => !found.gradients[path] && !path.includes('objectness')),
  ).toEqual([]);
  const learned = await Promise.all(
    ['evidence.queries', 'reasoner.tokens.idInputs', 'reasoner.tokens.video.weight'].map((path) =>
      read(found.gradients[path]),
    ),
  );
  for (const gradient of learned) expect(Math.hypot(...gradient)).toBeGreaterThan(0);
  tf.dispose(found);

  const leadIn = () => ({ ...training(), leadIn: true });
  const early = gradients(() => tf.addN(Object.values(model.loss(pairs, pools, leadIn()))), model.parameters());
  const parts = Object.keys(early.gradients).flatMap((path) => /^reasoner\.(\w+)/.exec(path)?.[1] ?? []);
  expect([...new Set(parts)]).toEqual(['pointer']);
  tf.dispose(early);

  const index = await model.index(features(9));
  for (const options of [
    { limit: 3, overlap: 1 },
    { sampling: { rng: new Rng(0) }, answerTokens: 2 },
  ]) {
    const [{ start, end, citation }] = (await index.find({ text: 'sits' }, options)).moments;
    expect(start >= 0 && start < end && end <= 17.5 && citation.id < 3).toBe(true);
  }
  for (const part of [index, model, text]) part.dispose();
  expect(tf.memory().numTensors).toBe(before);
});
