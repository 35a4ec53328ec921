import { decodeText } from '@vtg/metrics';
import { z } from 'zod';
import type { FileSource } from '../contracts.js';
import { featureSourceSchema } from '../data/settings.js';
import { unchanged } from '../io/migrate.js';
import { decodeVersionedJson, encodeVersionedJson } from '../io/versioned-json.js';
import { naming } from '../validate.js';

/** The name of the file that describes a folder of features. */
export const MANIFEST_FILE = 'features.json';

const schema = z.strictObject({
  encoder: z.string().min(1).optional(),
  source: featureSourceSchema.optional(),
  step: z.number().positive().optional(),
  array: z.string().optional(),
});

const FORMAT = {
  name: 'description of features',
  version: 2,
  schema,
  // Version 2 adds the source's settings.
  migrations: { 1: unchanged },
};

/**
 * What a folder of features says about itself.
 *
 * @interface
 */
export type Manifest = z.output<typeof schema>;

/** Reads and checks a description of features. */
export function readManifest(source: FileSource, name: string): Promise<Manifest> {
  return naming(source.locate(name), async () =>
    decodeVersionedJson(FORMAT, JSON.parse(decodeText(await source.read(name)))),
  );
}

/** The text of a `features.json`. */
export function encodeManifest(manifest: Manifest): string {
  return encodeVersionedJson(FORMAT, manifest);
}
