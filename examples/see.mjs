// F2G's Span Evidence Encoder alone: spans of any length become four tokens each.
//   node examples/see.mjs
import * as tf from '@tensorflow/tfjs';
import { Mask, toSteps } from '@vtg/core';
import { SpanEvidenceEncoder } from '@vtg/f2g';

// A minute of video, as a vector every 2 seconds. Your app's own features go here.
const time = { steps: 30, step: 2, duration: 60 };
const latents = { values: tf.randomNormal([1, time.steps, 32]), mask: Mask.full(1, time.steps) };

const chapters = [
  { start: 0, end: 8 },
  { start: 8, end: 46 },
  { start: 46, end: 60 },
];
const spans = chapters.map((chapter) => toSteps(chapter, time));

const see = new SpanEvidenceEncoder({ dim: 32, outputDim: 16, seed: 0 });
const evidence = see.forward({ latents, spans: [spans] }); // [videos, spans, tokens, outputDim]

for (const [at, tokens] of (await evidence.values.array())[0].entries()) {
  console.log(`Steps ${spans[at].first} to ${spans[at].last}: ${tokens.length} tokens of width ${tokens[0].length}`);
}

// The app owns what goes in and what comes out.
tf.dispose([latents.values, evidence.values]);
see.dispose();
console.log(`Tensors left: ${tf.memory().numTensors}`);
