import { VtgError } from '@vtg/metrics';
import { languageTag } from '../../subtitles/language.js';
import type { SoundTrack } from '../contracts.js';
import { chooseSound, isCommentaryTitle } from '../sound/tracks.js';
import { SHORTFALL, streamMerit } from '../steps.js';
import { checkFile } from './input.js';
import { Log } from './log.js';
import { unusable } from './program.js';
import { collect, inputArgs, type MediaFile, stream } from './run.js';

/** A stream as ffprobe gives it. */
export interface Track {
  readonly index: number;
  readonly codec_type?: string;
  readonly codec_name?: string;
  readonly channels?: number;
  readonly channel_layout?: string;
  readonly width?: number;
  readonly height?: number;
  readonly sample_aspect_ratio?: string;
  readonly avg_frame_rate?: string;
  readonly color_transfer?: string;
  readonly color_primaries?: string;
  readonly duration?: string;
  readonly disposition?: Record<string, number>;
  readonly tags?: Record<string, string>;
  readonly side_data_list?: readonly { rotation?: number }[];
}

interface Report {
  readonly streams?: Track[];
  readonly format: { format_name: string; start_time?: string; duration?: string };
}

/** A video stream, as its first picture is shown: upright, in square pixels. */
export interface Picture {
  readonly index: number;
  readonly width: number;
  readonly height: number;
  readonly rotated: boolean;
  /** The mean of its frames a second, if the file tells. */
  readonly rate?: number;
  /** If its colours are PQ or HLG. */
  readonly hdr?: { readonly transfer: 'smpte2084' | 'arib-std-b67'; readonly isBt2020: boolean };
}

/** A sound stream, as it starts. */
export interface Sound extends SoundTrack {
  readonly index: number;
  readonly channels: number;
  /** Whether the file says which loudspeaker each channel is for. */
  readonly hasLayout: boolean;
}

/** A file, with the streams to use. */
export interface Probed extends MediaFile {
  readonly video?: Picture;
  /** The index of the sound stream that a player would pick. */
  readonly audio?: number;
  readonly sounds: readonly Sound[];
  readonly subtitles: readonly Track[];
  /** An MPEG transport or program stream: it has no index, may start or stop anywhere, and its clock may jump. */
  readonly broadcast: boolean;
  /** Whether ffmpeg says so when a file of this container is cut off. */
  readonly tellsCut: boolean;
  /** Whether it has an index, and its pictures have the same times after a seek as without one. */
  readonly seeksExactly: boolean;
  /** The duration in the header, or NaN. */
  readonly headerDuration: number;
  /** The same, if it can be relied on. */
  readonly statedDuration?: number;
}

/** In seconds. Codecs' delays move the start by less. */
const NEAR_ZERO = 0.1;

/** The video stream that ffmpeg would pick. */
function best(tracks: readonly Track[]): Track | undefined {
  const merit = ({ width = 0, height = 0, disposition }: Track): number =>
    streamMerit(width * height, Boolean(disposition?.default));
  return tracks.toSorted((a, b) => merit(b) - merit(a))[0];
}

function pictureOf(track: Track): Picture {
  const { index, color_transfer: transfer, color_primaries } = track;
  const [wide, high] = (track.sample_aspect_ratio ?? '').split(':').map(Number);
  const sides = [(track.width || 640) * (wide / high || 1), track.height || 360];
  const rotation = track.side_data_list?.find(({ rotation }) => rotation)?.rotation ?? 0;
  const [width, height] = Math.abs(rotation % 180) === 90 ? sides.reverse() : sides;
  const isHdr = transfer === 'smpte2084' || transfer === 'arib-std-b67';
  const isBt2020 = color_primaries !== 'bt709';
  const [frames, seconds] = (track.avg_frame_rate ?? '').split('/').map(Number);
  const rate = frames > 0 && seconds > 0 ? frames / seconds : undefined;
  return { index, width, height, rate, rotated: rotation !== 0, hdr: isHdr ? { transfer, isBt2020 } : undefined };
}

function soundOf({ index, channels = 0, channel_layout, disposition = {}, tags = {} }: Track, at: number): Sound {
  const isMarked = Boolean(disposition.comment || disposition.visual_impaired || disposition.descriptions);
  return {
    index,
    channels,
    hasLayout: channel_layout !== undefined && channel_layout !== 'unknown',
    number: at + 1,
    language: languageTag(tags.language ?? ''),
    isDefault: Boolean(disposition.default),
    isCommentary: isMarked || [tags.title, tags.name, tags.handler_name].some(isCommentaryTitle),
  };
}

/** A stream's own length in seconds, which Matroska has in a tag, or else 0. */
function lengthOf({ duration, tags = {} }: Track): number {
  const clock = (tags.DURATION ?? tags['DURATION-eng'])?.split(':');
  return (clock ? clock.reduce((seconds, part) => seconds * 60 + Number(part), 0) : Number(duration)) || 0;
}

async function readReport(file: MediaFile, signal?: AbortSignal, log?: Log): Promise<Report> {
  const args = ['-show_format', '-show_streams', '-of', 'json', ...inputArgs(file)];
  const output = String(await collect(stream('ffprobe', args, signal, log)));
  try {
    return JSON.parse(output);
  } catch {
    throw unusable('ffprobe', 'does not answer as ffprobe does');
  }
}

/** Reads a file's header. */
export async function probe(file: MediaFile, signal?: AbortSignal): Promise<Probed> {
  await checkFile(file.path);
  const log = new Log();
  const { streams = [], format } = await readReport(file, signal, log);
  const timed = streams.filter((track) => track.codec_type !== 'attachment' && !track.disposition?.attached_pic);
  const video = best(timed.filter((track) => track.codec_type === 'video'));
  const listed = timed.filter((track) => track.codec_type === 'audio');
  const audible = listed.filter((track) => track.channels);
  const broadcast = /^mpeg(ts)?$/.test(format.format_name);
  if (broadcast && audible.length < listed.length && !file.looksFar) {
    // A broadcast describes a track only in its packets, and those of a late one have not been seen yet.
    const further = await probe({ ...file, looksFar: true }, signal);
    if (further.sounds.length > audible.length) return further;
  }
  const sounds = audible.map(soundOf);
  const used = [video ?? [], audible].flat();
  if (used.length === 0) throw new VtgError('BAD_INPUT', 'the file has neither video nor sound.');

  const tellsCut = /^(mov|matroska)/.test(format.format_name);
  const stated = Number(format.duration);
  // The header counts every stream, and subtitles may go on long after the picture.
  const mayBeOthers =
    tellsCut && timed.length > used.length && used.every((track) => lengthOf(track) < stated - SHORTFALL);
  // After a late start, some containers state the length and some the end. Bare streams have no start, and a guess.
  const startsAtZero = Math.abs(Number(format.start_time)) < NEAR_ZERO;
  const reliable = !broadcast && !mayBeOthers && !log.guessesDuration && startsAtZero && stated > 0;
  return {
    ...file,
    video: video && pictureOf(video),
    audio: chooseSound(sounds)?.index,
    sounds,
    subtitles: timed.filter((track) => track.codec_type === 'subtitle'),
    broadcast,
    tellsCut,
    seeksExactly: tellsCut && Number.isFinite(Number(format.start_time)),
    headerDuration: stated,
    statedDuration: reliable ? stated : undefined,
  };
}
