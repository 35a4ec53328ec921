import type { Trace } from '@vtg/core';
import type { Moment, Span } from '@vtg/metrics';

/** What a search found, with the pictures and words that show it. Times are in seconds. */
export interface SearchReport {
  /** The page's heading. */
  query: string;
  /** The score below which moments were left out. Default 0. */
  minScore?: number;
  /** False if the encoder has no calibration: its scores only rank, and there is no threshold. Default true. */
  calibrated?: boolean;
  /** The most moments that were asked for. A page that has as many says that there may be more. */
  top?: number;
  /** What a reader should know of the search, such as that speech was not searched. */
  notes?: readonly string[];
  /** The folder, if one was searched. */
  folder?: ReportedFolder;
  /** One video, or a folder's best. */
  videos: readonly ReportedVideo[];
}

/** All the files of a folder that was searched. */
export interface ReportedFolder {
  name: string;
  /** Each file with the score of its best moment. */
  searched: readonly { name: string; duration: number; best?: number }[];
  /** For each file that could not be searched, a sentence that names it and the reason. */
  skipped: readonly string[];
}

/** One timeline of a {@link SearchReport}. */
export interface ReportedVideo {
  /** The file's base name, or its path inside the searched folder. The page may be shared. */
  name: string;
  duration: number;
  moments: readonly ReportedMoment[];
  /** How well each `step` seconds match the query, from 0 to 1. */
  saliency?: { step: number; scores: readonly number[] };
  /** F2G's candidate spans. A unit's ID is its place. */
  pool?: readonly Moment[];
  /** Curves and maps to draw under the timeline. */
  traces?: readonly Trace[];
  /** Data URLs of frames spread evenly over the video. */
  strip?: readonly string[];
}

/** A moment of a {@link SearchReport}. The page ranks them by their scores. */
export interface ReportedMoment extends Moment {
  /** Marks the best moment of a search in which none reaches the threshold. */
  closest?: boolean;
  /** The data URL of a frame. */
  thumbnail?: string;
  /** The data URL of a video that starts with the moment. */
  clip?: string;
  /** The length of that video. If the moment is longer, the page says so. Default: the moment's. */
  clipSeconds?: number;
  /** What the subtitles say in it. */
  words?: string;
  /** The unit of the pool that the moment rests on. */
  citation?: Span & { id: number; probability: number };
  /** What a language model wrote after the times. */
  answer?: string;
}

/** `rank` counts from 1, over all videos. */
export type RankedMoment = ReportedMoment & { rank: number };

export type RankedVideo = Omit<ReportedVideo, 'moments'> & { moments: readonly RankedMoment[] };
