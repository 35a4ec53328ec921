import { expect } from 'vitest';

// fixtures/whisper is a Whisper of 24 channels and windows of 4 s, which make-whisper.py has trained to read tones.

export const RATE = 16_000;

/** What it knows, with each sentence's pitch in hertz. The first three are English, and the others French. */
export const TONES = {
  'The door opens.': 400,
  'A red book is on the table.': 700,
  'Zebras run by.': 1100,
  'La porte est ouverte.': 1800,
  'Le café est prêt.': 2800,
};

/**
 * Sound that it transcribes as these `{ start, end, text }`. Each should last 0.4 to 1 s, with at least 0.2 s between
 * them, and no sentence should come twice within 4 s.
 */
export function spoken(segments, seconds = segments.at(-1).end + 0.5) {
  const samples = new Float32Array(Math.round(seconds * RATE));
  for (const { start, end, text } of segments)
    for (let at = 0, first = Math.round(start * RATE); at < (end - start) * RATE; at++)
      samples[first + at] = 0.2 * Math.sin((2 * Math.PI * TONES[text] * at) / RATE);
  return samples;
}

/** Reads a transcriber to its end. */
export async function transcript(transcriber, sound, options) {
  const parts = [];
  for await (const part of transcriber.transcribe(sound, options)) parts.push(part);
  return { parts, segments: parts.flatMap(({ segments }) => segments), language: parts.at(-1)?.language };
}

/** Expects these sentences, each at its time. */
export function expectSegments(found, wanted) {
  const near = (seconds) => expect.closeTo(seconds, 1);
  expect(found).toEqual(wanted.map(({ start, end, text }) => ({ start: near(start), end: near(end), text })));
}
