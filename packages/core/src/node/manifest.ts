import { z } from 'zod';
import type { FileSource } from '../contracts.js';
import { featureSourceSchema } from '../data/settings.js';
import { naming, validate } from '../validate.js';

/** The name of the file that describes a folder of features. */
export const MANIFEST_FILE = 'features.json';

const MANIFEST_VERSION = 1;

const schema = z.strictObject({
  version: z.literal(MANIFEST_VERSION, `must be the number ${MANIFEST_VERSION}; a higher one needs a newer vtg`),
  encoder: z.string().min(1).optional(),
  source: featureSourceSchema.optional(),
  step: z.number().positive().optional(),
  array: z.string().optional(),
});

/**
 * What a folder of features says about itself.
 *
 * @interface
 */
export type Manifest = Omit<z.output<typeof schema>, 'version'>;

/** Reads and checks a description of features. */
export function readManifest(source: FileSource, name: string): Promise<Manifest> {
  return naming(source.locate(name), async () => {
    const json: unknown = JSON.parse(new TextDecoder().decode(await source.read(name)));
    return validate('this is not a description of features', schema, json);
  });
}
