import { stat } from 'node:fs/promises';
import { collect, inputArgs, type MediaFile, stream } from './run.js';

/** A stream as ffprobe gives it. */
export interface Track {
  readonly index: number;
  readonly codec_type?: string;
  readonly codec_name?: string;
  readonly channels?: number;
  readonly disposition?: Record<string, number>;
  readonly tags?: Record<string, string>;
  readonly side_data_list?: readonly { rotation?: number }[];
}

interface Report {
  readonly streams?: Track[];
  readonly format: { format_name: string; start_time?: string; duration?: string };
}

/** A file, with the indexes of the streams to use. */
export interface Probed extends MediaFile {
  readonly video?: number;
  readonly audio?: number;
  /** The text tracks, the default one first. */
  readonly subtitles: readonly Track[];
  readonly rotated: boolean;
  /** An MPEG transport or program stream: it has no index, may start or stop anywhere, and its clock may jump. */
  readonly broadcast: boolean;
  /** Whether ffmpeg says so when a file of this container is cut off. */
  readonly tellsCut: boolean;
  /** The duration in the header, if that can be relied on. */
  readonly statedDuration?: number;
}

const TEXT_CODECS = new Set(['subrip', 'srt', 'webvtt', 'mov_text', 'ass', 'ssa', 'text']);
/** In seconds. Codecs' delays move the start by less. */
const NEAR_ZERO = 0.1;

async function checkFile({ path }: MediaFile): Promise<void> {
  const stats = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    const missing = /^[a-z]+:\/\//i.test(path) ? 'no such file. A URL must be downloaded first' : 'no such file';
    throw new Error(`${cause.code === 'ENOENT' ? missing : cause.message}.`, { cause });
  });
  if (!stats.isFile())
    throw new Error(`this is ${stats.isDirectory() ? 'a folder' : 'a pipe or a device'}, not a file.`);
  if (stats.size === 0) throw new Error('the file is empty.');
}

const best = (tracks: Track[], merit: (track: Track) => number): Track | undefined =>
  tracks.toSorted((a, b) => merit(b) - merit(a))[0];
const byDefault = ({ disposition }: Track): number => disposition?.default ?? 0;

/** Reads a file's header. */
export async function probe(file: MediaFile, signal?: AbortSignal): Promise<Probed> {
  await checkFile(file);
  const args = ['-show_format', '-show_streams', '-of', 'json', ...inputArgs(file)];
  const { streams = [], format }: Report = JSON.parse(String(await collect(stream('ffprobe', args, signal))));
  const pictures = streams.filter((track) => track.codec_type === 'video' && !track.disposition?.attached_pic);
  const sounds = streams.filter((track) => track.codec_type === 'audio' && track.channels);
  const texts = streams.filter((track) => TEXT_CODECS.has(track.codec_name ?? ''));
  const [video, audio] = [best(pictures, byDefault), best(sounds, byDefault)];
  if (!video && !audio) throw new Error('the file has neither video nor sound.');
  const broadcast = /^mpeg(ts)?$/.test(format.format_name);
  // After a late start, some containers state the length and some the end. Bare streams have no start, and a guess.
  const reliable = !broadcast && Math.abs(Number(format.start_time)) < NEAR_ZERO && Number(format.duration) > 0;
  return {
    ...file,
    video: video?.index,
    audio: audio?.index,
    subtitles: texts.toSorted((a, b) => byDefault(b) - byDefault(a)),
    rotated: video?.side_data_list?.some(({ rotation }) => rotation) ?? false,
    broadcast,
    tellsCut: /^(mov|matroska)/.test(format.format_name),
    statedDuration: reliable ? Number(format.duration) : undefined,
  };
}
