// Checks of the callers' arguments.
import { validate } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { AddOptions, LibraryFilter, Metadata, WorkOptions } from './contracts.js';

/** An index of PostgreSQL takes keys of up to about 2,700 bytes. */
const MOST_ID_BYTES = 2000;
const MOST_METADATA_BYTES = 65_536;
const MOST_MOMENTS = 1000;

/** PostgreSQL's text holds neither the character 0 nor half of a surrogate pair. */
const UNSTORABLE = /[\0\p{Cs}]/gu;

/** For text that may change, such as subtitles and messages. */
export const storable = (text: string): string => text.replace(UNSTORABLE, '\uFFFD');

export function refuse(message: string): never {
  throw new VtgError('INVALID_ARGUMENT', message);
}

export function checkId(id: unknown): string {
  if (typeof id !== 'string' || id === '') refuse("a video's ID must be text, and not empty.");
  if (storable(id) !== id) refuse("a video's ID may hold neither the character 0 nor half of a surrogate pair.");
  const bytes = Buffer.byteLength(id);
  if (bytes > MOST_ID_BYTES)
    throw new VtgError('TOO_LARGE', `a video's ID has ${bytes} bytes, and the limit is ${MOST_ID_BYTES}.`);
  return id;
}

const isPlain = (value: unknown): boolean =>
  typeof value === 'object' && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));

/** Refuses what JSON would drop or change: a filter of `{ course: undefined }` would otherwise keep every video. */
function checkJson(name: string, given: Metadata | undefined): void {
  if (given === undefined) return;
  if (!isPlain(given)) refuse(`${name} must be an object, such as { course: 'biology' }.`);
  function checked(this: Metadata, key: string): unknown {
    const value = this[key];
    const isText = typeof value === 'string';
    if (storable(key) !== key || (isText && storable(value) !== value))
      refuse(`${name} may hold neither the character 0 nor half of a surrogate pair.`);
    const isScalar = isText || value === null || typeof value === 'boolean' || Number.isFinite(value);
    if (isScalar || Array.isArray(value) || isPlain(value)) return value;
    refuse(`${name}: "${key}" must be text, a finite number, true, false, null, a list or an object.`);
  }
  let bytes: number;
  try {
    bytes = Buffer.byteLength(JSON.stringify(given, checked));
  } catch (error) {
    throw error instanceof VtgError ? error : refuse(`${name} holds itself, or is nested too deeply.`);
  }
  if (bytes > MOST_METADATA_BYTES)
    throw new VtgError('TOO_LARGE', `${name} has ${bytes} bytes, and the limit is ${MOST_METADATA_BYTES}.`);
}

const flag = z.boolean('must be true or false').optional();

export function checkAdd(options: AddOptions): void {
  validate('add', z.object({ queue: flag, prune: flag }), options, 'INVALID_ARGUMENT');
  if (options.id !== undefined) checkId(options.id);
  checkJson('metadata', options.metadata);
}

export function checkFilter({ where, videos = [] }: LibraryFilter): void {
  checkJson('where', where);
  if (!Array.isArray(videos)) refuse('videos must be a list of IDs.');
  for (const id of videos) checkId(id);
}

export function checkTop(top: number): void {
  if (top > MOST_MOMENTS) throw new VtgError('TOO_LARGE', `top is ${top}, and the limit is ${MOST_MOMENTS}.`);
}

export function checkWork(options: WorkOptions): void {
  const seconds = 'must be from 1 to 86400 seconds';
  const lease = z.number(seconds).min(1, seconds).max(86_400, seconds).optional();
  validate('work', z.object({ untilEmpty: flag, lease }), options, 'INVALID_ARGUMENT');
}
