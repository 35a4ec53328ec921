import type { Span } from '@vtg/metrics';

/** Words with their time in seconds. */
export interface Cue extends Span {
  readonly text: string;
}

export interface FrameOptions {
  /** Seconds from one frame to the next. */
  readonly step: number;
  /** The side of a frame in pixels. */
  readonly size: number;
  readonly signal?: AbortSignal;
}

/** A media file that a decoder has opened. Its times count from where a player starts. */
export interface Media {
  /** In seconds. */
  readonly duration: number;
  /** False for sound, with or without cover art. */
  readonly hasFrames: boolean;
  /**
   * For each step that starts inside the video, what is shown at its middle: upright, scaled to fill a square, cropped at
   * the centre, as `size · size · 3` RGB bytes. A file that is cut off or damaged throws.
   */
  frames(options: FrameOptions): AsyncGenerator<Uint8Array>;
  /** The text subtitles inside the file. It may have none. */
  cues(signal?: AbortSignal): Promise<Cue[]>;
  close(): Promise<void>;
}
