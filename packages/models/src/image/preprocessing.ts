import { validate } from '@vtg/core/internal';
import { z } from 'zod';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';

const FILE = 'preprocessor_config.json';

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

const schema = z.object({
  size: side,
  do_center_crop: z.boolean(),
  crop_size: side.default(224),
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

/** What a model's `preprocessor_config.json` asks for. */
export async function readPreprocessing(files: ModelFiles, defaults: ProcessorDefaults): Promise<Preprocessing> {
  if (!(await files.has(FILE))) throw new Error(`a model of frames needs a ${FILE}, and there is none.`);
  const given = Object.entries(await readJson(files, FILE)).filter(([, value]) => value !== null);
  const config = validate(`${FILE} cannot be used`, schema, { ...defaults, ...Object.fromEntries(given) });
  const factor = config.do_rescale ? config.rescale_factor : 1;
  const mean = config.do_normalize ? config.image_mean : [0, 0, 0];
  const deviation = config.do_normalize ? config.image_std : [1, 1, 1];
  return {
    size: config.do_center_crop ? config.crop_size : config.size,
    scale: deviation.map((each) => factor / each),
    shift: deviation.map((each, channel) => -mean[channel] / each),
  };
}

/** Turns a frame of `[size, size, 3]` bytes into the `[3, size, size]` values that the model takes. */
export function pixelValues(frame: Uint8Array, { size, scale, shift }: Preprocessing): Float32Array {
  const area = size * size;
  if (frame.length !== 3 * area)
    throw new RangeError(`a frame has ${frame.length} bytes, but ${size} x ${size} RGB pixels are ${3 * area}.`);
  const values = new Float32Array(3 * area);
  for (let channel = 0; channel < 3; channel++) {
    const [start, times, plus] = [channel * area, scale[channel], shift[channel]];
    for (let pixel = 0; pixel < area; pixel++) values[start + pixel] = frame[pixel * 3 + channel] * times + plus;
  }
  return values;
}
