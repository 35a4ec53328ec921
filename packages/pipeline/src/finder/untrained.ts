import { type Channel, type MatchedMoment, similarityGrounder, type TextEncoder, type VideoIndex } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import pMemoize from 'p-memoize';
import { DEFAULT_CLIP, DEFAULT_TEXT, MULTILINGUAL_TEXT } from '../encoders/defaults.js';
import { reopening } from '../encoders/stored.js';
import { languageName } from '../subtitles/language.js';
import type { FinderOptions, VectorSpace } from './contracts.js';
import { advising, type Encoders, forQueries } from './encoders.js';
import { type Track, toFeatures } from './index-file.js';
import { unreadQuery } from './language.js';
import { type Answer, channelOf, expectEncoderOf, foreignQuery, type Method, type Searcher } from './method.js';
import type { ReadIndex, Reading } from './reader.js';
import { listeningOf } from './speech/listening.js';
import { wordTrack } from './words.js';

/** A track with the encoder that puts a query in its space. */
interface Part {
  readonly track: Track;
  readonly encoder: TextEncoder;
  readonly channel: Channel;
}

const explaining = (language: string): ((cause: unknown) => never) =>
  advising(
    `It is needed as the query seems to be in ${languageName(language)}. If it is English, add --query-language en.`,
  );

/** Searches by the cosine between the query and each step. */
export function untrained(options: FinderOptions, encoders: Encoders): Method {
  const { clip, text, textSettings, frames = true, step, calibration } = options;
  const foreignWords = text === undefined ? () => encoders.get(MULTILINGUAL_TEXT) : undefined;
  const reading: Reading = {
    frames: frames ? () => encoders.getForFrames(clip ?? DEFAULT_CLIP) : undefined,
    words: () => encoders.get(text ?? DEFAULT_TEXT, textSettings),
    foreignWords,
    speech: listeningOf(options, encoders),
    step,
  };
  let ranksOnly = false;

  async function encoderOf(track: VectorSpace & Pick<Track, 'visualTokens'>): Promise<TextEncoder> {
    if (track.visualTokens)
      throw new VtgError(
        'MISMATCH',
        `the index holds the visual tokens of ${track.encoder}, which only a trained model searches. Give it with the option model, or index the video again.`,
      );
    const [given, overrides] = track.reads === 'frames' ? [clip] : [text, textSettings];
    const { model, settings } = reopening({ ...track, id: track.encoder }, given, overrides);
    return (
      encoders.find(track.encoder) ?? expectEncoderOf(track, model ? await encoders.get(model, settings) : undefined)
    );
  }

  function partOf(track: Track, encoder: TextEncoder): Part {
    // The user's calibration is for the encoder that the user expects, and not for one that stands in.
    const standsIn = foreignWords && encoder.location?.startsWith(`${MULTILINGUAL_TEXT}@`);
    const channel = channelOf(track.reads, encoder, standsIn ? undefined : calibration);
    ranksOnly ||= channel.slope === undefined;
    return { track, encoder, channel };
  }

  async function open(stored: ReadIndex, signal?: AbortSignal): Promise<Searcher> {
    const own = await Promise.all(stored.tracks.map(async (track) => partOf(track, await encoderOf(track))));
    const indexOf = pMemoize(
      (parts: readonly Part[]): Promise<VideoIndex<MatchedMoment>> =>
        similarityGrounder(parts.map(({ channel }) => channel)).index(
          toFeatures(
            stored,
            parts.map(({ track }) => track),
          ),
        ),
      { cacheKey: ([parts]) => parts.map(({ track }) => `${track.reads} ${track.encoder}`).join() },
    );
    signal?.throwIfAborted();
    await indexOf(own);

    /** The same words, read again by the multilingual model. */
    const reread =
      foreignWords &&
      pMemoize(async () => {
        const encoder = await foreignWords();
        const time = { steps: stored.tracks[0].steps, step: stored.step, duration: stored.duration };
        return partOf(await wordTrack(stored, encoder, time), encoder);
      });

    async function ask(whole: string, top: number, stated?: string): Promise<Answer> {
      const parts: Part[] = [];
      const unread = new Map<Track['reads'], string>();
      for (const part of own) {
        const standIn = part.track.reads === 'words' && stored.cues.length > 0 ? reread : undefined;
        const language = await unreadQuery(whole, part.encoder, stated, standIn !== undefined);
        if (language === undefined) parts.push(part);
        else if (standIn) parts.push(await standIn().catch(explaining(language)));
        else unread.set(part.track.reads, language);
      }
      if (parts.length === 0) throw foreignQuery([...unread.values()][0], [...unread.keys()]);
      const notes = [...unread].map(
        ([reads, language]) =>
          `The ${reads} were not searched, as their encoder reads only English and the query seems to be in ${languageName(language)}.`,
      );
      let query = whole;
      for (const { encoder } of parts) query = await forQueries(encoder).fitted(query);
      const found = await (await indexOf(parts)).find(query, { limit: top });
      const moments = found.moments.map(({ matched = [0], ...moment }) => ({
        ...moment,
        matched: matched.map((at) => parts[at].track.reads),
      }));
      return { ...found, moments, calibrations: parts.map(({ channel }) => channel), notes, query };
    }
    return { ask, dispose: () => undefined };
  }
  return { reading, open, encoderOf, ranksOnly: () => ranksOnly };
}
