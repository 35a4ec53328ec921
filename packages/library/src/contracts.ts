import type {
  FinderOptions,
  FoundMoment,
  IndexProgress,
  SearchOptions,
  VectorSpace,
  VideoVectors,
} from '@vtg/pipeline';

/** What you know of a video, as a JSON object. */
export type Metadata = Readonly<Record<string, unknown>>;

/**
 * Options of `openLibrary`. A library remembers the `clip`, `text` and `textSettings` of its first videos, so they are needed
 * only once. A trained `model` is used only to search.
 */
export interface LibraryOptions extends Omit<FinderOptions, 'capture'> {
  /** The folder of an embedded library, or the URL of a PostgreSQL database: `postgres://user@host/name`. */
  readonly db: string;
  /** False refuses a place that holds no library yet. Otherwise one is started there. */
  readonly create?: boolean;
  /** Stops the opening when it is aborted. */
  readonly signal?: AbortSignal;
}

/** How far {@link Library.add} has come with all the files that are new or changed. */
export interface AddProgress {
  /** The ID of the video in hand. */
  readonly video: string;
  /** What is being read of it. */
  readonly reads: IndexProgress['reads'];
  /** The files that are finished, and a fraction for the one in hand. */
  readonly done: number;
  readonly total: number;
}

/** Options of {@link Library.add}. */
export interface AddOptions {
  /** The ID of a single video. Default: the one that its file has, or else its absolute path. A video that has this ID is replaced. */
  readonly id?: string;
  /** For each video that is given. Without it, a video keeps the metadata that it has. */
  readonly metadata?: Metadata;
  /** Leaves the work to {@link Library.work}, in this process or on other machines. */
  readonly queue?: boolean;
  /** For a folder: also removes the videos whose files are gone from it, unless their drive may not be mounted. */
  readonly prune?: boolean;
  /** The subtitles to read, in place of the library's `language`. */
  readonly language?: string;
  /** Is told how far the work is. */
  readonly onProgress?: (progress: AddProgress) => void;
  /** Hears of the files' flaws, in place of the library's `onWarning`. */
  readonly onWarning?: (message: string) => void;
  /** Stops the work when it is aborted. The same call later goes on from there. */
  readonly signal?: AbortSignal;
}

/** A video that could not be added. */
export interface VideoFailure {
  /** Its ID. */
  readonly video: string;
  readonly cause: string;
}

/** What {@link Library.add} did, by the videos' IDs. */
export interface Added {
  /** New or replaced. */
  readonly added: string[];
  readonly unchanged: string[];
  readonly queued: string[];
  readonly failed: VideoFailure[];
  /** The folder's videos whose files are gone, or have become the subtitles or the sound of another. They stay. */
  readonly missing: string[];
  /** The missing videos that `prune` removed. They are not in `missing`. */
  readonly removed: string[];
}

/** Chooses some of a library's videos. */
export interface LibraryFilter {
  /** Only the videos whose metadata contain this. `{ tags: ['a'] }` is contained in `{ tags: ['a', 'b'], year: 2024 }`. */
  readonly where?: Metadata;
  /** Only the videos with these IDs. */
  readonly videos?: readonly string[];
  /** Stops the call when it is aborted. */
  readonly signal?: AbortSignal;
}

/** Options of {@link Library.find}. The default `minScore` rises with the length of all the videos that are searched. */
export interface LibrarySearchOptions extends SearchOptions, LibraryFilter {}

/** A moment in one of a library's videos. */
export interface LibraryMoment extends Omit<FoundMoment, 'citation' | 'answer'> {
  /** The video's ID. */
  readonly video: string;
}

/** An answer with what lies behind it. */
export interface LibrarySearch {
  /** Best first. */
  readonly moments: LibraryMoment[];
  /** When no moment reaches the threshold, the best of those below it. */
  readonly closest?: LibraryMoment;
  /** The seconds of video that were searched. */
  readonly duration: number;
  /** The threshold that was used. */
  readonly minScore: number;
  /** Whether a score is a probability. If not, scores only rank, and there is no threshold by default. */
  readonly calibrated: boolean;
  /** What was not searched. */
  readonly notes: string[];
}

/** A video that can be searched. */
export interface LibraryVideo {
  readonly id: string;
  /** Its file, unless it was added as vectors. */
  readonly path?: string;
  /** In seconds. */
  readonly duration: number;
  readonly metadata: Metadata;
  /** What is searched in it. */
  readonly reads: ('frames' | 'words')[];
}

/** What a library holds, and what is still to come. */
export interface LibraryStatus {
  /** The number of videos that can be searched. */
  readonly videos: number;
  /** Their seconds. */
  readonly duration: number;
  /** The number of videos that workers have yet to finish. */
  readonly queued: number;
  /** The number of videos that `add` is working on, or was when it stopped. */
  readonly unfinished: number;
  /** Each is listed until it is added again or removed. If it was to replace a video, that one is still searched. */
  readonly failed: VideoFailure[];
  readonly encoders: VectorSpace[];
}

/** Options of {@link Library.work}. */
export interface WorkOptions {
  /** Ends once no video is queued. Otherwise the worker waits for more. */
  readonly untilEmpty?: boolean;
  /** If the worker dies, others take its job after this many seconds. Default 60. */
  readonly lease?: number;
  /** Hears of each video that this worker finishes, and with a `cause` of each that it gives up. */
  readonly onVideo?: (outcome: { readonly video: string; readonly cause?: string }) => void;
  /** Stops the worker, which hands its job back and then throws the signal's reason. */
  readonly signal?: AbortSignal;
}

/** Many videos in one database. It may be used by many callers at once. */
export interface Library extends AsyncDisposable {
  /**
   * Adds a video, subtitles, a folder of them, or an index's vectors. It reads only what is new or has changed. A video
   * appears whole or not at all. A file that fails throws, but in a folder it is listed and the rest go on.
   */
  add(source: string | VideoVectors, options?: AddOptions): Promise<Added>;
  /** The moments that a sentence describes, best first. None means "nowhere". */
  find(query: string, options?: LibrarySearchOptions): Promise<LibraryMoment[]>;
  /** The same, with the threshold, the closest moment where there is none, and what was not searched. */
  search(query: string, options?: LibrarySearchOptions): Promise<LibrarySearch>;
  /** Removes a video, with any work on it that is queued or has failed. Says whether there was one. */
  remove(id: string, options?: Pick<LibraryFilter, 'signal'>): Promise<boolean>;
  /** The videos that can be searched, by ID. */
  list(options?: LibraryFilter): Promise<LibraryVideo[]>;
  /** Counts the videos, and lists those that failed. */
  status(options?: Pick<LibraryFilter, 'signal'>): Promise<LibraryStatus>;
  /** Takes queued jobs, one at a time. It outlives a restart of the database, and throws if this machine cannot do the work. */
  work(options?: WorkOptions): Promise<void>;
  /** Stops any `add` and `work`, waits for the other calls, and frees the encoders and the database. */
  close(): Promise<void>;
}
