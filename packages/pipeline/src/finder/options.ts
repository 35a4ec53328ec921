import { defaultMinScore } from '@vtg/core';
import { encoderSettingsSchema, validate } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { checkDtype } from '@vtg/models/internal';
import { parseLanguage } from '../subtitles/language.js';
import type { FinderOptions, SearchOptions } from './contracts.js';
import { expectChoice, readsFrames } from './encoders.js';
import { expectTranscriber } from './speech/parts.js';

export const DEFAULT_TOP = 5;

function refuse(message: string): never {
  throw new VtgError('INVALID_ARGUMENT', message);
}

/** The query without space around it. Throws if it, or an option, cannot be used. */
export function checkSearch(
  query: string,
  { top = DEFAULT_TOP, minScore = 0, queryLanguage }: SearchOptions = {},
): string {
  if (typeof query !== 'string') refuse(`find: the query must be text, but is of the type ${typeof query}.`);
  if (!/[^\s\p{C}]/u.test(query)) refuse('the query is empty.');
  if (!(Number.isInteger(top) && top >= 1)) refuse(`find: top must be a whole number of at least 1, but is ${top}.`);
  if (!(typeof minScore === 'number' && minScore >= 0 && minScore <= 1))
    refuse(`find: minScore must be from 0 to 1, but is ${minScore}.`);
  if (queryLanguage !== undefined) parseLanguage(queryLanguage);
  return query.trim();
}

/** Throws if an option cannot be used. */
export function checkOptions(options: FinderOptions): void {
  const { step, clip, text, textSettings, language, model, calibration = {} } = options;
  if (step !== undefined && !(step > 0 && Number.isFinite(step)))
    refuse(`step must be a positive number of seconds, but is ${step}.`);
  if (!(model === undefined || typeof model === 'string' || ArrayBuffer.isView(model)))
    refuse("model must be a run's folder, a checkpoint's path or URL, or its bytes as a Uint8Array.");
  const { capture = [] } = options;
  if (!Array.isArray(capture) || capture.some((path) => typeof path !== 'string'))
    refuse("capture must be a list of modules' paths.");
  if (capture.length > 0 && model === undefined) refuse('capture needs a trained model.');
  checkDtype(options.dtype);
  if (![undefined, 'auto', 'cpu', 'webgpu'].includes(options.device))
    refuse(`device must be auto, cpu or webgpu, but is ${JSON.stringify(options.device)}.`);
  if (options.skipSimilar !== undefined && typeof options.skipSimilar !== 'boolean')
    refuse(`skipSimilar must be true or false, but is ${JSON.stringify(options.skipSimilar)}.`);
  expectChoice('clip', clip);
  expectChoice('text', text);
  expectTranscriber(options.speech);
  if (typeof clip === 'object' && !(readsFrames(clip) && Number.isInteger(clip.size) && clip.size > 0))
    refuse('clip must have a size in pixels and encodeFrames, as well as id, dim and encode.');
  validate('textSettings', encoderSettingsSchema.optional(), textSettings, 'INVALID_ARGUMENT');
  if (language !== undefined) parseLanguage(language);
  if (
    calibration === null ||
    typeof calibration !== 'object' ||
    Object.keys(calibration).some((key) => key !== 'frames' && key !== 'words')
  )
    refuse('calibration must be { frames, words }, with a { midpoint, slope } for either or both.');
  for (const one of Object.values(calibration)) {
    if (one !== undefined && defaultMinScore(1, [one]) === 0) refuse('A calibration needs a midpoint and a slope.');
  }
}
