import { z } from 'zod';

export const PREPROCESSOR_FILE = 'preprocessor_config.json';

/** How a frame becomes an image model's input: `byte * scale + shift`, by channel, on `size` x `size` pixels. */
export interface Preprocessing {
  readonly size: number;
  readonly scale: readonly number[];
  readonly shift: readonly number[];
}

const length = z.int().positive();
const side = z.union([
  length,
  z.object({ shortest_edge: length }).transform(({ shortest_edge }) => shortest_edge),
  z
    .object({ height: length, width: length })
    .refine(({ height, width }) => height === width, 'the frames must be square')
    .transform(({ height }) => height),
]);
const byChannel = (value: z.ZodNumber): z.ZodType<number[]> =>
  z.union([value.transform((all) => [all, all, all]), z.array(value).length(3)]);

// The defaults are those of CLIPImageProcessor in Python, which a model was trained with.
const schema = z.object({
  size: side.default(224),
  do_center_crop: z.boolean().default(true),
  crop_size: side.default(224),
  do_rescale: z.boolean().default(true),
  rescale_factor: z.number().default(1 / 255),
  do_normalize: z.boolean().default(true),
  image_mean: byChannel(z.number()).default([0.48145466, 0.4578275, 0.40821073]),
  image_std: byChannel(z.number().positive()).default([0.26862954, 0.26130258, 0.27577711]),
});

/** What the contents of a {@link PREPROCESSOR_FILE} ask for. */
export function parsePreprocessing(json: unknown): Preprocessing {
  const given = Object.entries(Object(json)).filter(([, value]) => value !== null);
  const { data: config, error } = schema.safeParse(Object.fromEntries(given));
  if (!config) {
    const [{ path, message }] = error.issues;
    throw new Error(`${PREPROCESSOR_FILE} has an unusable ${String(path[0])} (${message}).`);
  }
  const factor = config.do_rescale ? config.rescale_factor : 1;
  const mean = config.do_normalize ? config.image_mean : [0, 0, 0];
  const deviation = config.do_normalize ? config.image_std : [1, 1, 1];
  return {
    size: config.do_center_crop ? config.crop_size : config.size,
    scale: deviation.map((each) => factor / each),
    shift: deviation.map((each, channel) => -mean[channel] / each),
  };
}

/** Turns frames of `[size, size, 3]` bytes into the `[B, 3, size, size]` values that the model takes. */
export function pixelValues(frames: readonly Uint8Array[], { size, scale, shift }: Preprocessing): Float32Array {
  const area = size * size;
  const values = new Float32Array(frames.length * 3 * area);
  for (const [at, frame] of frames.entries()) {
    if (frame.length !== 3 * area)
      throw new RangeError(`frame ${at} has ${frame.length} bytes, but ${size} x ${size} RGB pixels are ${3 * area}.`);
    for (let channel = 0; channel < 3; channel++) {
      const [start, times, plus] = [(at * 3 + channel) * area, scale[channel], shift[channel]];
      for (let pixel = 0; pixel < area; pixel++) values[start + pixel] = frame[pixel * 3 + channel] * times + plus;
    }
  }
  return values;
}
