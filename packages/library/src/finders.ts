// The finders of one library: its options, with the encoders that the database remembers.
import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import { isVtgError, VtgError } from '@vtg/metrics';
import { createFinder, type Finder, type FinderOptions, type VectorSpace } from '@vtg/pipeline';
import pMemoize from 'p-memoize';
import type { Database } from './database/database.js';
import { otherEncoder, readSpaces } from './store/spaces.js';
import type { Reading } from './store/versions.js';

/** The encoders that were asked for by name. */
interface Settings extends Pick<FinderOptions, 'textSettings'> {
  readonly clip?: string;
  readonly text?: string;
}

/** A model's name, or its folder as an absolute path. An encoder of the user's own has neither. */
const nameOf = (choice: unknown): string | undefined =>
  typeof choice !== 'string' ? undefined : existsSync(choice) ? resolve(choice) : choice;

export class Finders {
  private readonly made = new Map<string, Finder>();
  private readonly create = pMemoize((_key: string, options: FinderOptions) => createFinder(options), {
    cache: this.made,
  });
  private readonly textSettings: Settings['textSettings'];

  constructor(
    private readonly database: Database,
    private readonly options: FinderOptions,
  ) {
    const { textSettings = {} } = options;
    this.textSettings = Object.keys(textSettings).length > 0 ? textSettings : undefined;
  }

  /** How this library's options read a file. A flag that is on is left out, as that is its default. */
  reading(language = this.options.language): Reading {
    const { frames, step, skipSimilar, speech } = this.options;
    return {
      frames: frames === false ? frames : undefined,
      step,
      skipSimilar: skipSimilar === false ? skipSimilar : undefined,
      language,
      speech: speech === false ? speech : nameOf(speech),
    };
  }

  private stored(signal?: AbortSignal): Promise<{ settings: Settings; spaces: VectorSpace[] }> {
    return this.database.transaction(
      async (sql) => ({
        settings: (await sql<{ settings: Settings }>('SELECT settings FROM vtg.library'))[0].settings,
        spaces: (await readSpaces(sql)).map(({ about }) => about),
      }),
      { snapshot: true, signal },
    );
  }

  /** A finder that reads files so. It has no trained model. */
  async reader({ frames, step, skipSimilar, speech: named }: Reading, signal?: AbortSignal): Promise<Finder> {
    const { settings, spaces } = await this.stored(signal);
    const { clip = settings.clip, text = settings.text, speech: own, ...options } = this.options;
    const textSettings = this.textSettings ?? settings.textSettings;
    // A worker may have the model of speech in another place.
    const speech = named === false ? named : own || named;
    const key = JSON.stringify([[clip, text, speech].map(nameOf), textSettings, frames, step, skipSimilar, named]);
    // The revision that the library began with.
    const pinned = spaces.find(({ reads }) => reads === 'frames')?.model;
    const isPinned = clip === undefined || (typeof clip === 'string' && pinned?.startsWith(`${clip}@`));
    const chosen = { clip: isPinned ? pinned : clip, text, textSettings, speech, frames, step, skipSimilar };
    return this.create(key, { ...options, ...chosen, language: undefined, model: undefined, definition: undefined });
  }

  searcher(signal?: AbortSignal): Promise<Finder> {
    return this.options.model === undefined ? this.reader(this.reading(), signal) : this.create('model', this.options);
  }

  /** The width of a space. It throws unless this library's options can put a query there. */
  async widthOf(space: VectorSpace, signal?: AbortSignal): Promise<number> {
    const finder = await this.reader(this.reading(), signal);
    return (await finder.encodeQuery('a', space, { queryLanguage: 'en' })).length;
  }

  /** Refuses other encoders than the library's, before any work is done with them. */
  async expectOwnEncoders(signal?: AbortSignal): Promise<void> {
    const { settings, spaces } = await this.stored(signal);
    const { clip, text, frames } = this.options;
    for (const space of spaces) {
      const [given, named] =
        space.reads === 'frames' ? [clip, settings.clip] : [text ?? this.textSettings, settings.text];
      const isKnown = given === undefined && (named ?? space.model) !== undefined;
      if (isKnown || (space.reads === 'frames' && frames === false)) continue;
      await this.widthOf(space, signal).catch((error) => {
        throw isVtgError(error, 'MISMATCH') ? otherEncoder(space) : error;
      });
    }
  }

  /** Queueing opens no model, so a mistyped folder would otherwise fail only on the workers. */
  expectFolders(): void {
    for (const option of ['clip', 'text', 'speech'] as const) {
      const name = this.options[option];
      if (typeof name === 'string' && (isAbsolute(name) || name.startsWith('.')) && !existsSync(name))
        throw new VtgError('MODEL_UNAVAILABLE', `${name}: no such folder. It was given as the model for ${option}.`);
    }
  }

  /** Records the encoders that were named, for later calls and for workers, until vectors have settled the matter. */
  remember(signal?: AbortSignal): Promise<void> {
    const { clip, text } = this.options;
    return this.database.transaction(
      async (sql) => {
        const [{ settings, isUsed }] = await sql<{ settings: Settings; isUsed: boolean }>(
          `SELECT settings, EXISTS (SELECT FROM vtg.videos WHERE state IN ('ready', 'queued')) AS "isUsed"
           FROM vtg.library FOR UPDATE`,
        );
        const settled = (await readSpaces(sql)).map(({ about }) => about.reads);
        // A mistyped name must not outlive the call that failed on it.
        const takes = (reads: VectorSpace['reads'], given: unknown): boolean =>
          !settled.includes(reads) && (given !== undefined || !isUsed);
        const next: Settings = {
          ...settings,
          ...(takes('frames', clip) && { clip: nameOf(clip) }),
          ...(takes('words', text ?? this.textSettings) && { text: nameOf(text), textSettings: this.textSettings }),
        };
        await sql('UPDATE vtg.library SET settings = $1::jsonb WHERE settings <> $1::jsonb', [JSON.stringify(next)]);
      },
      { signal },
    );
  }

  async dispose(): Promise<void> {
    for (const finder of this.made.values()) await finder.dispose();
  }
}
