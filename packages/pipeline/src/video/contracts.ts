import type { Span } from '@vtg/metrics';

/** Words with their time in seconds. */
export interface Cue extends Span {
  readonly text: string;
}

export interface ReadOptions {
  readonly signal?: AbortSignal;
  /** Hears of a flaw that did not stop the reading. Default `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

export interface FrameOptions extends ReadOptions {
  /** Seconds from one frame to the next. */
  readonly step: number;
  /** The side of a frame in pixels. */
  readonly size: number;
  /** In Node, with `stretch`: a frame's height, if it is not square. `size` is then its width. */
  readonly height?: number;
  /** How a picture becomes square: `stretch` resizes all of it, and `crop`, the default, keeps its centre. */
  readonly fit?: 'stretch' | 'crop';
  /** The first step to give. Default 0. The decoder may seek to it, and then does not see a flaw before it. */
  readonly from?: number;
}

export interface SoundOptions extends ReadOptions {
  /** The samples a second to give. */
  readonly sampleRate: number;
  /** The time of the first sample, in seconds, which is rounded to a sample. Default 0. */
  readonly from?: number;
  /** Prefers a track in this language: a code such as `de`, `ger` or `pt-BR`, or a name in English. */
  readonly language?: string;
  /** The `number` of the track to read, whatever the language. */
  readonly track?: number;
}

/** One of a file's sound tracks. */
export interface SoundTrack {
  /** Its place among the file's sound tracks, from 1. */
  readonly number: number;
  /** The language that it declares, as a BCP 47 tag. */
  readonly language?: string;
  readonly isDefault: boolean;
  /** Whether it is a commentary, or a description of the picture. */
  readonly isCommentary: boolean;
}

/** A file or a track of subtitles that has not been read yet. */
export interface SubtitleSource {
  /** For messages: a file's base name, or "subtitle track 2". */
  readonly name: string;
  /** The language that it declares, as a BCP 47 tag. */
  readonly language?: string;
  /** Forced subtitles cover only the few lines that are in a foreign language. */
  readonly forced: boolean;
  readonly path?: string;
  read(options: ReadOptions): Promise<Cue[]>;
}

export interface WordOptions extends ReadOptions {
  /** The subtitles to read: a code such as `de`, `ger` or `pt-BR`, or a name in English. */
  readonly language?: string;
}

/** What is said in a video. */
export interface Words {
  /** In order of time. There may be none. */
  readonly cues: Cue[];
  /** The language that the subtitles declare, as a BCP 47 tag. */
  readonly language?: string;
  /** True if they are forced subtitles, which hold only a few lines. */
  readonly forced?: boolean;
  /** The file that they come from, unless they are inside the video. */
  readonly path?: string;
}

/** A media file that a decoder has opened. Its times count from where a player starts. */
export interface Media {
  /** In seconds, of the picture and the sound. */
  readonly duration: number;
  /** False for sound, with or without cover art. */
  readonly hasFrames: boolean;
  readonly hasSound: boolean;
  /** In Node: the size of the first picture, upright and in square pixels. */
  readonly picture?: { readonly width: number; readonly height: number };
  /**
   * For each step that starts inside the video, what is shown at its middle: upright, square, as `size · size · 3` RGB
   * bytes. A file that is cut off throws.
   */
  frames(options: FrameOptions): AsyncGenerator<Uint8Array>;
  /** In the file's order. `chooseSound` tells which of them `sound` reads. */
  readonly soundTracks: readonly SoundTrack[];
  /**
   * Consecutive pieces of one channel, from -1 to 1, up to the track's end. Sample `n` is what a player plays at
   * `from + n / sampleRate`, so a late start and gaps are silence. The samples do not depend on `from`, since the track
   * is always decoded from its start. A file that is cut off throws, after the sound that it has.
   */
  sound(options: SoundOptions): AsyncGenerator<Float32Array>;
  /** The subtitle tracks inside the file, the default one first. */
  readonly subtitles: readonly SubtitleSource[];
  close(): Promise<void>;
}
