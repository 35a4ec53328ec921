import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ModelCard } from '@vtg/core';
import { cacheFolder } from '@vtg/models/node';
import { z } from 'zod';
import { writeWholeFile } from './write-file.js';

// A checkpoint holds only the last part of a local encoder's path. The cache remembers the rest, and so does the run's
// folder where a relative path gives nothing away. Both are hints: whatever is found there is checked against the card.

/** In a run's folder. */
export const PLACES_FILE = 'run-places.json';

const placesSchema = z.object({ version: z.literal(1), places: z.record(z.string(), z.string()) });

/** An encoder as a card names it. */
export interface NamedEncoder extends Pick<ModelCard['text'], 'fingerprint' | 'sentences'> {
  readonly id?: string;
  /** A name on the hub, an absolute path, or the last part of one. */
  readonly location?: string;
}

interface CacheOption {
  readonly cache?: string;
}

function keyOf({ id, location = '', fingerprint, sentences }: NamedEncoder): string {
  const identity = JSON.stringify([id, basename(location), fingerprint, sentences]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 32);
}

const cacheFile = (encoder: NamedEncoder, options: CacheOption): string =>
  join(cacheFolder(options.cache), 'places', `${keyOf(encoder)}.json`);

const featureEncoder = ({ video }: ModelCard): NamedEncoder => ({ id: video.encoder, location: video.source?.model });

const writePlaces = (file: string, places: Record<string, string>): Promise<void> =>
  writeWholeFile(file, `${JSON.stringify({ version: 1, places })}\n`);

/** A hint that is missing or damaged is no hint. */
const readPlaces = (file: string): Promise<Record<string, string>> =>
  readFile(file, 'utf8')
    .then((text) => placesSchema.parse(JSON.parse(text)).places)
    .catch(() => ({}));

/** Has the cache remember an encoder whose `location` is an absolute path. Gives whether it now does. */
export async function rememberPlace(encoder: NamedEncoder, options: CacheOption): Promise<boolean> {
  if (!encoder.location || !isAbsolute(encoder.location)) return false;
  return writePlaces(cacheFile(encoder, options), { [keyOf(encoder)]: encoder.location }).then(
    () => true,
    () => false,
  );
}

/**
 * What opens an encoder on this machine: its name on the hub, or a path that exists. Otherwise `undefined`.
 *
 * @param options.run - A folder that may be the run's.
 */
export async function recallPlace(
  encoder: NamedEncoder,
  options: CacheOption & { readonly run?: string },
): Promise<string | undefined> {
  const { location } = encoder;
  if (location === undefined) return undefined;
  if (isAbsolute(location) ? existsSync(location) : location.includes('/')) return location;
  const files = options.run === undefined ? [] : [join(realpathSync(options.run), PLACES_FILE)];
  for (const file of [...files, cacheFile(encoder, options)]) {
    const place = (await readPlaces(file))[keyOf(encoder)];
    if (place && existsSync(resolve(dirname(file), place))) return resolve(dirname(file), place);
  }
  return undefined;
}

/**
 * Where a checkpoint's text encoder is, and the encoder that made its features. See {@link recallPlace}.
 *
 * @param options.checkpoint - The path of its file, if it was read from one.
 */
export async function locateEncoders(
  card: ModelCard,
  { checkpoint, cache }: CacheOption & { readonly checkpoint?: string },
): Promise<{ text?: string; features?: string }> {
  const options = { cache, run: checkpoint && dirname(realpathSync(checkpoint)) };
  return { text: await recallPlace(card.text, options), features: await recallPlace(featureEncoder(card), options) };
}

/** The way from a folder to a place, unless it would spell out an absolute path or the name of a home folder. */
export function discreetWay(folder: string, place: string): string | undefined {
  const way = relative(folder, place);
  const fork = resolve(folder, ...way.split(sep).filter((part) => part === '..'));
  const isAboveHome = homedir().startsWith(`${fork}${sep}`);
  return isAbsolute(way) || dirname(fork) === fork || isAboveHome ? undefined : way.replaceAll(sep, '/');
}

/**
 * Remembers the local encoders of a card that still has their paths.
 *
 * @param options.run - The folder that the run is in once it has ended.
 * @param options.file - Where its {@link PLACES_FILE} is written now.
 * @returns The places that could be kept nowhere.
 */
export async function rememberEncoders(
  card: ModelCard,
  { run, file, cache }: CacheOption & { readonly run: string; readonly file: string },
): Promise<string[]> {
  const ways: Record<string, string> = {};
  const forgotten: string[] = [];
  for (const encoder of [card.text, featureEncoder(card)]) {
    const location = await recallPlace(encoder, { cache, run });
    if (!location || !isAbsolute(location)) continue;
    const isCached = await rememberPlace({ ...encoder, location }, { cache });
    const way = discreetWay(realpathSync(run), join(realpathSync(dirname(location)), basename(location)));
    if (way) ways[keyOf(encoder)] = way;
    else if (!isCached) forgotten.push(location);
  }
  if (Object.keys(ways).length > 0) await writePlaces(file, ways);
  return forgotten;
}
