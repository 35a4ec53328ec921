import type { Cue } from '../video/contracts.js';

/** A cue as a file has it, before its times are checked. */
export interface Draft {
  /** For messages: "line 7", or "segments[3]". */
  readonly place: string;
  /** In seconds. A time that is missing or cannot be read is undefined. */
  readonly start?: number;
  readonly end?: number;
  /** Its lines of plain text, as they stand on the screen. It may have none. */
  readonly lines: readonly string[];
  /** Its words with their own times, each with the space before it, where the file has those. */
  readonly timedWords?: () => Cue[];
  /** What is wrong with it, as a clause that follows its place and a colon. */
  readonly flaw?: string;
}

/** A draft that has words, and times that can be used. */
export interface Block extends Draft {
  readonly start: number;
  end: number;
}

/** The start of a line of the file, for a message. */
export const quoted = (line: string): string => JSON.stringify(line.slice(0, 80));
