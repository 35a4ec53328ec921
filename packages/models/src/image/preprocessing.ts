import { validate } from '@vtg/core/internal';
import { z } from 'zod';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';

const FILE = 'preprocessor_config.json';

/** How a byte becomes a model's input: `byte * scale + shift`, by channel. */
export interface Normalization {
  readonly scale: readonly number[];
  readonly shift: readonly number[];
}

/** How a frame of `size` x `size` pixels becomes an image model's input. */
export interface Preprocessing extends Normalization {
  readonly size: number;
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

const sizes = z.object({ size: side, do_center_crop: z.boolean(), crop_size: side.default(224) });

const scaling = z.object({
  do_rescale: z.boolean().default(true),
  rescale_factor: z.number().default(1 / 255),
  do_normalize: z.boolean().default(true),
  image_mean: byChannel(z.number()),
  image_std: byChannel(z.number().positive()),
});

/** What a model's image processor in Transformers does where the file is silent. */
export interface ProcessorDefaults {
  readonly size: number;
  readonly do_center_crop: boolean;
  readonly image_mean: number | readonly number[];
  readonly image_std: number | readonly number[];
}

/** A processor's settings over its defaults. A null stands for the default. */
export const settingsOver = (defaults: object, given: object): Record<string, unknown> => ({
  ...defaults,
  ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null)),
});

/** @param file - Where the settings come from, for a message. */
export function parseNormalization(settings: unknown, file: string): Normalization {
  const config = validate(`${file} cannot be used`, scaling, settings);
  const factor = config.do_rescale ? config.rescale_factor : 1;
  const mean = config.do_normalize ? config.image_mean : [0, 0, 0];
  const deviation = config.do_normalize ? config.image_std : [1, 1, 1];
  return {
    scale: deviation.map((each) => factor / each),
    shift: deviation.map((each, channel) => -mean[channel] / each),
  };
}

/** What a model's `preprocessor_config.json` asks for. */
export async function readPreprocessing(files: ModelFiles, defaults: ProcessorDefaults): Promise<Preprocessing> {
  if (!(await files.has(FILE))) throw new Error(`a model of frames needs a ${FILE}, and there is none.`);
  const settings = settingsOver(defaults, await readJson(files, FILE));
  const { size, do_center_crop, crop_size } = validate(`${FILE} cannot be used`, sizes, settings);
  return { size: do_center_crop ? crop_size : size, ...parseNormalization(settings, FILE) };
}

/** Turns `[height, width, 3]` bytes into `[3, height, width]` values. */
export function normalize(frame: Uint8Array, { scale, shift }: Normalization): Float32Array {
  const area = frame.length / 3;
  const values = new Float32Array(frame.length);
  for (let channel = 0; channel < 3; channel++) {
    const [start, times, plus] = [channel * area, scale[channel], shift[channel]];
    for (let pixel = 0; pixel < area; pixel++) values[start + pixel] = frame[pixel * 3 + channel] * times + plus;
  }
  return values;
}

/** Turns a frame of `[size, size, 3]` bytes into the `[3, size, size]` values that the model takes. */
export function pixelValues(frame: Uint8Array, { size, ...normalization }: Preprocessing): Float32Array {
  const bytes = 3 * size * size;
  if (frame.length !== bytes)
    throw new RangeError(`a frame has ${frame.length} bytes, but ${size} x ${size} RGB pixels are ${bytes}.`);
  return normalize(frame, normalization);
}
