import { VtgError } from '@vtg/metrics';
import type { AudioSample, Input, InputAudioTrack } from 'mediabunny';
import { languageTag } from '../../subtitles/language.js';
import type { SoundOptions, SoundTrack } from '../contracts.js';
import { resample, type SourcePacket } from '../sound/resample.js';
import { checkSoundOptions, play } from '../sound/timeline.js';
import { chooseSound, isCommentaryTitle } from '../sound/tracks.js';
import { cutOff, noSound, SHORTFALL } from '../steps.js';
import { checkDecoder } from './decoder.js';

type Mediabunny = typeof import('mediabunny');

interface Sound extends SoundTrack {
  readonly track: InputAudioTrack;
}

interface Listening extends SoundOptions {
  /** Where a player starts on the file's clock, in seconds. */
  readonly start: number;
  readonly duration: number;
}

/** A file's sound tracks, in its order. */
export async function listSounds(input: Input): Promise<Sound[]> {
  const describe = async (track: InputAudioTrack, at: number): Promise<Sound> => {
    const { default: isDefault, commentary, visuallyImpaired } = await track.getDisposition();
    const isCommentary = commentary || visuallyImpaired || isCommentaryTitle(await track.getName());
    return { track, number: at + 1, language: languageTag(await track.getLanguageCode()), isDefault, isCommentary };
  };
  return Promise.all((await input.getAudioTracks()).map(describe));
}

/** Mixes more than two channels into one. A browser does not tell their layout, so each counts the same. */
function toPacket(sample: AudioSample, start: number): SourcePacket {
  const { numberOfChannels: count, numberOfFrames, sampleRate: rate } = sample;
  const all = new Float32Array(count * numberOfFrames);
  sample.copyTo(all, { planeIndex: 0, format: 'f32' });
  const time = sample.timestamp - start;
  if (count === 1 || count === 2) return { time, rate, samples: all, channels: count };
  const samples = new Float32Array(numberOfFrames);
  for (let at = 0; at < all.length; at++) samples[Math.floor(at / count)] += all[at] / count;
  return { time, rate, samples, channels: 1 };
}

async function* decode(bunny: Mediabunny, track: InputAudioTrack, listening: Listening): AsyncGenerator<SourcePacket> {
  const { start, duration, signal } = listening;
  let end = 0;
  try {
    for await (const sample of new bunny.AudioSampleSink(track).samples()) {
      const packet = toPacket(sample, start);
      end = packet.time + sample.duration;
      sample.close();
      signal?.throwIfAborted();
      yield packet;
    }
  } catch (cause) {
    if ((cause as Error).name !== 'EncodingError') throw cause;
    throw new VtgError('BAD_INPUT', `the sound is damaged or cut off near ${end.toFixed(1)} s.`, { cause });
  }
  if (end < (await track.computeDuration()) - start - SHORTFALL) throw cutOff(end, duration);
}

/** The pieces of `Media.sound`, through WebCodecs. */
export async function* decodeSound(
  bunny: Mediabunny,
  sounds: readonly Sound[],
  listening: Listening,
): AsyncGenerator<Float32Array> {
  const { sampleRate, from = 0, language, duration, signal } = listening;
  signal?.throwIfAborted();
  checkSoundOptions(listening);
  const track = chooseSound(sounds, language)?.track;
  if (!track) throw noSound();
  await checkDecoder(track);
  // The mix of a second depends on all of it, and on the second before.
  const neededFrom = Math.floor(from) - 2;
  yield* play(resample(decode(bunny, track, listening), sampleRate, neededFrom), duration, listening);
}
