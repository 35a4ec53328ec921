import { decodeSafetensors } from '@vtg/core';

const FILES = {
  ...import.meta.glob('./fixtures/vlms/**/*.{json,safetensors}', { eager: true, import: 'default' }),
  ...import.meta.glob('./fixtures/vlms/**/*.jinja', { eager: true, import: 'default', query: '?raw' }),
};

export const FAMILIES = ['smolvlm', 'qwen3_vl'];

/** A tiny model's files by path: bytes, text, or the value of a JSON file. */
export function tinyVlmFiles(family) {
  const folder = `./fixtures/vlms/${family}/`;
  return Object.fromEntries(
    Object.entries(FILES).flatMap(([path, contents]) =>
      path.startsWith(folder) ? [[path.slice(folder.length), contents]] : [],
    ),
  );
}

/** The arrays and the notes of a file from make-vlms.py. */
export function referenceIn(bytes) {
  const { arrays, metadata } = decodeSafetensors(bytes);
  return { ...arrays, ...Object.fromEntries(Object.entries(metadata).map(([name, json]) => [name, JSON.parse(json)])) };
}

/** The frames of make-vlms.py. */
export function framesOf({ size, times }) {
  const length = 3 * size.width * size.height;
  const pixelsOf = (frame) => Uint8Array.from({ length }, (_, at) => (frame * length + at) ** 2 % 251);
  return times.map((time, frame) => ({ ...size, time, pixels: pixelsOf(frame) }));
}

/** The tokens whose logits such an array holds: evenly spaced ones. */
export const everyNth = (stride, { shape }) => Array.from({ length: shape[1] }, (_, at) => at * stride);
