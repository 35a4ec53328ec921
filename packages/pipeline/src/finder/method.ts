import { type Calibration, type Channel, isSameEncoder, type TextEncoder } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { MULTILINGUAL_TEXT } from '../encoders/defaults.js';
import { languageName } from '../subtitles/language.js';
import type { Calibrations, FoundMoment, Search, VectorSpace } from './contracts.js';
import { forQueries, readsFrames } from './encoders.js';
import type { Track } from './index-file.js';
import type { ReadIndex, Reading } from './reader.js';

/** A grounder's moments before any threshold. */
export interface Answer extends Pick<Search, 'saliency' | 'pool' | 'traces'> {
  readonly moments: readonly Omit<FoundMoment, 'text'>[];
  /** Of each encoder that the scores come from. */
  readonly calibrations: readonly (Partial<Calibration> | undefined)[];
  readonly notes: readonly string[];
  /** As much of the query as was used. */
  readonly query: string;
}

/** One video, ready for queries. */
export interface Searcher {
  /** @param language - The query's, if the user has stated it. */
  ask(query: string, top: number, language?: string): Promise<Answer>;
  dispose(): void;
}

/** A way to find moments: with no training, or with a trained model. */
export interface Method {
  readonly reading: Reading;
  /** @param index - It has at least one track, and only of the kinds that are read. */
  open(index: ReadIndex, signal?: AbortSignal): Promise<Searcher>;
  /** The encoder that puts a query in a track's space. */
  encoderOf(space: VectorSpace): Promise<TextEncoder>;
  /** Whether its scores are known to be no probabilities. */
  ranksOnly(): boolean;
  dispose?(): void;
}

const FLAGS = { frames: '--clip, or the option clip', words: '--text, or the option text' };

/** Throws unless `encoder` is the one that made a track. */
export function expectEncoderOf<E extends Pick<TextEncoder, 'id'>>(
  { reads, encoder: id }: VectorSpace,
  encoder: E | undefined,
): E {
  if (encoder && isSameEncoder(encoder.id, id)) return encoder;
  const found = encoder ? `but this finder has ${encoder.id}` : 'which is not from the hub';
  throw new VtgError(
    'MISMATCH',
    `the index's ${reads} were read by ${id}, ${found}. Give that encoder with ${FLAGS[reads]}, or index the video again.`,
  );
}

/** An encoder's own calibration holds for what it is made for: that of SigLIP says nothing of words. */
export function channelOf(reads: Track['reads'], encoder: TextEncoder, given: Calibrations = {}): Channel {
  const own = readsFrames(encoder) === (reads === 'frames') ? encoder.calibration : undefined;
  return { ...(given[reads] ?? own), text: forQueries(encoder) };
}

/** For a query that no encoder of a search can read. */
export function foreignQuery(language: string, reads: readonly Track['reads'][], isTrained = false): VtgError {
  const remedies = {
    frames: 'give --clip a multilingual model, such as google/siglip-base-patch16-256-multilingual',
    words: `use --text ${MULTILINGUAL_TEXT}`,
  };
  const others = isTrained ? '' : reads.map((kind) => `, or ${remedies[kind]}`).join('');
  return new VtgError(
    'UNSUPPORTED',
    `the query seems to be in ${languageName(language)}, and ${isTrained ? 'the model reads' : `the ${reads.join(' and ')} are searched in`} English only. Ask in English${others}. If it is English, add --query-language en.`,
  );
}
