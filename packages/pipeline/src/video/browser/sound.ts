import { VtgError } from '@vtg/metrics';
import type { AudioSample, Input, InputAudioTrack } from 'mediabunny';
import { languageTag } from '../../subtitles/language.js';
import type { SoundOptions, SoundTrack } from '../contracts.js';
import { resample, type SourcePacket } from '../sound/resample.js';
import { checkSoundOptions, play } from '../sound/timeline.js';
import { chooseSound, isCommentaryTitle } from '../sound/tracks.js';
import { MOST_LOST, noSound } from '../steps.js';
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

/** In seconds: how much is passed over each time that the decoder fails. */
const SKIP = 0.25;

/** A file's sound tracks, in its order. */
export async function listSounds(input: Input): Promise<Sound[]> {
  const describe = async (track: InputAudioTrack, at: number): Promise<Sound> => {
    const { default: isDefault, commentary, visuallyImpaired } = await track.getDisposition();
    const isCommentary = commentary || visuallyImpaired || isCommentaryTitle(await track.getName());
    return { track, number: at + 1, language: languageTag(await track.getLanguageCode()), isDefault, isCommentary };
  };
  return Promise.all((await input.getAudioTracks()).map(describe));
}

/** A browser tells no layout. With more than two channels, the first are usually left, right, and the centre with the speech. */
const weightOf = (channel: number): number => [Math.SQRT1_2, Math.SQRT1_2, 1][channel] ?? 0.5;

function toPacket(sample: AudioSample, time: number): SourcePacket {
  const { numberOfChannels: count, numberOfFrames, sampleRate: rate } = sample;
  const all = new Float32Array(count * numberOfFrames);
  sample.copyTo(all, { planeIndex: 0, format: 'f32' });
  if (count === 1 || count === 2) return { time, rate, samples: all, channels: count };
  const weights = Array.from({ length: count }, (_, channel) => weightOf(channel));
  const total = weights.reduce((sum, weight) => sum + weight);
  const samples = new Float32Array(numberOfFrames);
  for (let at = 0; at < all.length; at++) samples[Math.floor(at / count)] += (all[at] * weights[at % count]) / total;
  return { time, rate, samples, channels: 1 };
}

/** Decodes a track from a time, or else from its start. The times are on the file's clock. */
async function* decodeFrom(bunny: Mediabunny, track: InputAudioTrack, time?: number): AsyncGenerator<SourcePacket> {
  const [sink, options] = [new bunny.EncodedPacketSink(track), { metadataOnly: true }];
  const first = time === undefined ? null : await sink.getPacket(time, options);
  const stored = sink.packets(first ?? undefined, undefined, options);
  try {
    for await (const sample of new bunny.AudioSampleSink(track).samples(time)) {
      let packet: SourcePacket;
      try {
        // Chromium counts samples, and so closes every gap. Each stored packet gives one output, and has the true time.
        const { value } = await stored.next();
        packet = toPacket(sample, Math.max(sample.timestamp, value?.timestamp ?? sample.timestamp));
      } finally {
        sample.close();
      }
      yield packet;
    }
  } finally {
    await stored.return();
  }
}

/** A whole track, on the player's clock. WebCodecs stops at damage, so it is started again a little later. */
async function* decode(bunny: Mediabunny, track: InputAudioTrack, listening: Listening): AsyncGenerator<SourcePacket> {
  const { start, duration, signal, onWarning = console.warn } = listening;
  // On the file's clock.
  let reached = await track.getFirstTimestamp();
  let firstFault: string | undefined;
  for (let lost = 0; ; lost += SKIP) {
    try {
      for await (const packet of decodeFrom(bunny, track, lost > 0 ? reached : undefined)) {
        signal?.throwIfAborted();
        reached = Math.max(reached, packet.time + packet.samples.length / packet.channels / packet.rate);
        yield { ...packet, time: packet.time - start };
      }
      break;
    } catch (cause) {
      if ((cause as Error).name !== 'EncodingError') throw cause;
      signal?.throwIfAborted();
      firstFault ??= Math.max(0, reached - start).toFixed(1);
      if (lost > MOST_LOST * duration)
        throw new VtgError('BAD_INPUT', `the sound is damaged or cut off near ${firstFault} s.`, { cause });
      reached += SKIP;
      if (reached >= (await track.computeDuration())) break;
    }
  }
  if (firstFault) onWarning(`Part of the sound is damaged, first near ${firstFault} s, and is heard as silence.`);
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
  const track = chooseSound(sounds, language, listening.track)?.track;
  if (!track) throw noSound();
  await checkDecoder(track);
  // The mix of a second depends on all of it, and on the second before.
  const neededFrom = Math.floor(from) - 2;
  yield* play(resample(decode(bunny, track, listening), sampleRate, neededFrom), duration, listening);
}
