import { type Grounder, similarityGrounder } from '@vtg/core';
import type { BuiltInExtras } from '../models.js';
import type { FinderOptions, FoundMoment } from './contracts.js';
import type { Encoder, Encoders } from './encoder.js';
import type { Track } from './index-file.js';
import type { Reading } from './reader.js';
import { channelOf, threshold } from './scores.js';

export const DEFAULT_CLIP = 'Xenova/clip-vit-base-patch32';
export const DEFAULT_TEXT = 'Xenova/all-MiniLM-L6-v2';

/** How an index is searched. */
export interface Searcher {
  readonly grounder: Grounder<FoundMoment, string, BuiltInExtras>;
  /** The longest beginning of a query that the grounder takes. */
  shorten(query: string): Promise<string>;
}

/** A way to find moments: with no training, or with a trained model. */
export interface Method {
  readonly reading: Reading;
  /** @param tracks - At least one, and only of the kinds that it reads. */
  searcher(tracks: readonly Track[]): Promise<Searcher>;
  minScore(seconds: number): number;
  dispose?(): void;
}

/** The encoder that reads such tracks. Throws unless it is the one that made this. */
export async function encoderOf({ reads, encoder: id }: Track, reading: Reading, encoders: Encoders): Promise<Encoder> {
  const encoder = await encoders.get(reading[reads] as string);
  if (encoder.model.id === id) return encoder;
  throw new Error(
    `the index's ${reads} were read by ${id}, but this finder has ${encoder.model.id}. Use that encoder, or index the video again.`,
  );
}

export function untrained(
  { clip = DEFAULT_CLIP, text = DEFAULT_TEXT, frames = true, step }: FinderOptions,
  encoders: Encoders,
): Method {
  const reading = { frames: frames ? clip : undefined, words: text, step };
  return {
    reading,
    minScore: threshold,
    async searcher(tracks) {
      const used = await Promise.all(tracks.map((track) => encoderOf(track, reading, encoders)));
      const networks = await Promise.all(used.map((encoder) => encoder.text.get()));
      return {
        grounder: similarityGrounder(await Promise.all(used.map(channelOf))),
        shorten: async (query) => networks.reduce((kept, network) => network.fit(kept), query),
      };
    },
  };
}
