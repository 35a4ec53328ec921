import type { Moment, Span } from '@vtg/metrics';

/** What a search found, with the pictures and words that show it. Times are in seconds. */
export interface Report {
  query: string;
  /** The score below which moments were left out. */
  minScore: number;
  /** False if the encoder has no calibration: its scores only rank, and there is no threshold. Default true. */
  calibrated?: boolean;
  /** What a reader should know of the search, such as that speech was not searched. */
  notes?: readonly string[];
  /** One video, or a folder's best. */
  videos: readonly ReportedVideo[];
}

export interface ReportedVideo {
  /** The file's base name, or its path inside the searched folder. The page may be shared. */
  name: string;
  duration: number;
  /** How well each `step` seconds match the query, from 0 to 1. */
  saliency?: { step: number; scores: readonly number[] };
  /** F2G's candidate spans. A unit's ID is its place. */
  pool?: readonly Moment[];
  /** Data URLs of frames spread evenly over the video. A transcript has none. */
  strip: readonly string[];
  moments: readonly ReportedMoment[];
}

export interface ReportedMoment extends Moment {
  /** From 1, over all videos. */
  rank: number;
  /** Marks the best moment of a search in which none reaches the threshold. */
  closest?: boolean;
  /** The data URL of a frame. */
  thumbnail?: string;
  /** The data URL of a video of the moment's first 30 seconds at most. */
  clip?: string;
  /** What the subtitles say in it. */
  words?: string;
  /** The unit of the pool that the moment rests on. */
  citation?: Span & { id: number; probability: number };
  answer?: string;
}
