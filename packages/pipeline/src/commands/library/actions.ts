import { resolve } from 'node:path';
import type { Added, AddOptions, Library, LibraryFilter, LibrarySearchOptions, WorkOptions } from '@vtg/library';
import { isVtgError, VtgError } from '@vtg/metrics';
import { checkSearch } from '../../finder/options.js';
import { printable, printableJson } from '../../report/printable.js';
import { notice } from '../annotation-files.js';
import { modelFlags } from '../find/model-flags.js';
import { ProgressBar } from '../progress-bar.js';
import { Interruption } from '../training/interruption.js';
import { type LibraryFlags, withLibrary } from './open.js';
import { withoutPasswords } from './passwords.js';
import { addedText, failureText, listText, searchText, statusText } from './text.js';

type Flags<Own = unknown> = LibraryFlags & Own & { json?: boolean };

/** Lets Ctrl-C or SIGTERM stop `run` in good order, and then dies of that signal, so that a shell's loop stops too. */
async function untilInterrupted(flags: LibraryFlags, run: (library: Library, signal: AbortSignal) => Promise<void>) {
  using interruption = new Interruption({ quiet: true });
  const { signal } = interruption;
  interruption.listen();
  await withLibrary({ ...flags, signal }, (library) => run(library, signal)).finally(() =>
    interruption.exitIfReceived(),
  );
}

const hundredths = (value: number): number => Math.floor(value * 100) / 100;

/** `vtg library add`. */
export async function addCommand(paths: readonly string[], flags: Flags<AddOptions>): Promise<void> {
  const { id, metadata, queue, prune } = flags;
  if (id !== undefined && paths.length > 1) throw new VtgError('INVALID_ARGUMENT', '--id is for a single video.');
  const bar = new ProgressBar();
  await untilInterrupted(flags, async (library, signal) => {
    const results: Added[] = [];
    for (const [at, path] of paths.entries()) {
      // One bar covers all the paths.
      const onProgress: AddOptions['onProgress'] = ({ done, total }) =>
        paths.length === 1
          ? bar.show('files', hundredths(done), total)
          : bar.show('paths', hundredths(at + done / total), paths.length);
      const adding = library.add(path, { id, metadata, queue, prune, onProgress, signal });
      const result = await adding.catch((error): Added => {
        const isOwnFault = isVtgError(error, 'NOT_FOUND', 'BAD_INPUT', 'UNSUPPORTED', 'TOO_LARGE');
        if (paths.length === 1 || !isOwnFault) {
          bar.stop();
          throw error;
        }
        const failed = [{ video: withoutPasswords(resolve(path)), cause: withoutPasswords(error.message) }];
        return { added: [], unchanged: [], queued: [], failed, missing: [], removed: [] };
      });
      results.push(result);
    }
    bar.stop();
    const added: Added = {
      added: results.flatMap((one) => one.added),
      unchanged: results.flatMap((one) => one.unchanged),
      queued: results.flatMap((one) => one.queued),
      failed: results.flatMap((one) => one.failed),
      missing: results.flatMap((one) => one.missing),
      removed: results.flatMap((one) => one.removed),
    };
    for (const failure of added.failed) notice(`Not added: ${failureText(failure)}`);
    console.log(flags.json ? printableJson(added) : addedText(added, prune));
    if (added.failed.length > 0) process.exitCode = 1;
  });
}

/** `vtg library find`. */
export async function findCommand(
  query: string,
  flags: Omit<Flags<LibrarySearchOptions>, 'model' | 'definition'> & { model?: string[] },
): Promise<void> {
  const { where, top, minScore, queryLanguage } = flags;
  checkSearch(query, flags);
  const { run, file } = modelFlags(flags);
  const definition = file === undefined ? undefined : await (await import('../definitions.js')).findDefinition(file);
  if (run !== undefined) await (await import('../model-file/trained-code.js')).warnOfOtherCode(run, file);
  const search = await withLibrary({ ...flags, model: run, definition, create: false }, (library) =>
    library.search(query, { where, top, minScore, queryLanguage }),
  );
  const { moments, closest, calibrated, notes } = search;
  const json = { moments, closest, ...(!calibrated && { calibrated }), ...(notes.length > 0 && { notes }) };
  console.log(flags.json ? printableJson(json) : searchText(search, flags));
}

/** `vtg library work`. */
export async function workCommand(flags: Flags<WorkOptions>): Promise<void> {
  // No other process can queue anything for an embedded library while this one has it open.
  const isEmbedded = !flags.db.includes('://');
  const { lease, untilEmpty = isEmbedded } = flags;
  const onVideo: WorkOptions['onVideo'] = ({ video, cause }) => {
    if (cause === undefined) return console.log(printable(`Added ${video}`));
    notice(`Not added: ${failureText({ video, cause })}`);
    process.exitCode = 1;
  };
  await untilInterrupted({ ...flags, create: !isEmbedded }, async (library, signal) => {
    // A worker may start before the first add, so a wrong URL is no error.
    const { videos, queued, unfinished, failed } = await library.status({ signal });
    if (videos + queued + unfinished + failed.length === 0)
      notice('The library is empty, or has only now been started. If videos were queued, check --db.');
    if (!untilEmpty) notice('Taking jobs until Ctrl-C.');
    return library.work({ lease, untilEmpty, onVideo, signal });
  });
}

/** `vtg library list`. */
export async function listCommand(flags: Flags<LibraryFilter>): Promise<void> {
  const videos = await withLibrary({ ...flags, create: false }, (library) => library.list({ where: flags.where }));
  console.log(flags.json ? printableJson({ videos }) : listText(videos, flags));
}

/** `vtg library status`. */
export async function statusCommand(flags: Flags): Promise<void> {
  const status = await withLibrary({ ...flags, create: false }, (library) => library.status());
  console.log(flags.json ? printableJson(status) : statusText(status));
}

/** `vtg library remove`. */
export function removeCommand(ids: readonly string[], flags: Flags): Promise<void> {
  return withLibrary({ ...flags, create: false }, async (library) => {
    let removed = 0;
    for (const id of ids) {
      if ((await library.remove(id)) || (await library.remove(resolve(id)))) removed++;
      else {
        notice(`Not removed: the library has no video ${withoutPasswords(id)}.`);
        process.exitCode = 1;
      }
    }
    console.log(`Videos removed: ${removed}.`);
  });
}
