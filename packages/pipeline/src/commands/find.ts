import { naming } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { Finder, FinderOptions, SearchOptions } from '../finder/contracts.js';
import { isSetupFault } from '../finder/encoders.js';
import { checkSearch } from '../finder/options.js';
import { createFinder } from '../index.js';
import { writeWholeFile } from '../node/write-file.js';
import type { Searched } from '../report/moment-lines.js';
import { printableJson } from '../report/printable.js';
import { listMedia } from '../video/node/files.js';
import { statInput } from '../video/node/input.js';
import { notice } from './annotation-files.js';
import type { BackendFlags } from './backend.js';
import { type EncoderFlags, withEncoderFlags } from './encoder-flags.js';
import { modelFlags } from './find/model-flags.js';
import { type Outcome, outcomeJson, outcomeOf, outcomeText } from './find/outcome.js';
import { type OutputFlags, planOutputs } from './find/outputs.js';
import { startNamedBackend } from './finder-backend.js';
import { isFreeForPage } from './own-page.js';
import { ProgressBar } from './progress-bar.js';

export interface FindFlags
  extends Omit<FinderOptions, 'definition' | 'device' | 'model'>,
    SearchOptions,
    EncoderFlags,
    OutputFlags {
  backend?: BackendFlags['backend'];
  top: number;
  /** A run, and for a model of the user's own also the file that defines it. */
  model?: string[];
  definition?: string;
  json?: boolean;
  html?: string;
}

interface Searches {
  readonly searched: readonly Searched[];
  /** Why each other file was not searched. */
  readonly skipped: readonly string[];
}

/** The pages of every release have it. */
const TITLE_END = ' · vtg find</title>';

const UNITS = { speech: 'seconds of sound', frames: 'frames', words: 'lines' };

async function searchFile(
  finder: Finder,
  file: string,
  query: string,
  { top, queryLanguage }: FindFlags,
): Promise<Searched> {
  const bar = new ProgressBar(true);
  using video = await finder
    .index(file, {
      onProgress: ({ reads, done, total }) => bar.show(UNITS[reads], done, total),
    })
    .finally(() => bar.stop());
  const search = await video.search(query, { top, queryLanguage, minScore: 0 });
  return { file, duration: video.duration, ...search };
}

/** Goes on past the files that cannot be searched, and names them. */
async function searchFolder(finder: Finder, folder: string, query: string, flags: FindFlags): Promise<Searches> {
  const skipped: string[] = [];
  let cause: Error | undefined;
  const passOver = (error: Error, file = ''): void => {
    if (isSetupFault(error)) throw error;
    const message = `${error.message.startsWith(file) ? '' : `${file}: `}${error.message}`;
    skipped.push(message);
    cause = error;
    notice(`Not searched: ${message}`);
    process.exitCode = 1;
  };
  const files = await listMedia(folder, (error) => passOver(error));
  if (files.length === 0) throw new VtgError('BAD_INPUT', `${folder}: the folder has no videos and no subtitles.`);
  const searched: Searched[] = [];
  for (const file of files) {
    await searchFile(finder, file, query, flags).then(
      (one) => searched.push(one),
      (error) => passOver(error, file),
    );
  }
  if (searched.length === 0)
    throw new VtgError('BAD_INPUT', `${folder}: none of its ${files.length} files could be searched.`, { cause });
  return { searched, skipped };
}

async function writeReport(
  html: string,
  query: string,
  outcome: Outcome,
  { top, skipped }: { top: number; skipped: readonly string[] },
): Promise<void> {
  const [{ reportPage }, { describeFolder, illustrate }] = await Promise.all([
    import('../report/page/page.js'),
    import('./find/illustrate.js'),
  ]);
  const { searched, closest, minScore, calibrated, notes, folder } = outcome;
  const hits = closest ? [{ ...closest, moment: { ...closest.moment, closest: true as const } }] : outcome.hits;
  const shown = folder === undefined ? searched : [...new Set(hits.map(({ video }) => video))];
  const videos = await illustrate(shown, hits, folder);
  const described = folder === undefined ? undefined : describeFolder(folder, searched, skipped);
  await writeWholeFile(html, reportPage({ query, minScore, calibrated, top, notes, folder: described, videos }));
  notice(`Wrote ${html}.`);
}

/** `vtg find`. */
export async function findCommand(path: string, query: string, flags: FindFlags): Promise<void> {
  const { html } = flags;
  checkSearch(query, flags);
  const folder = (await naming(path, () => statInput(path))).isDirectory() ? path : undefined;
  if (html !== undefined && !/\.html?$/i.test(html))
    throw new VtgError('INVALID_ARGUMENT', `--html ${html} must end in .html, so that no other file is overwritten.`);
  if (html !== undefined && !flags.overwrite && !(await isFreeForPage(html, TITLE_END)))
    throw new VtgError(
      'WRITE_FAILED',
      `${html} is there already, and is no page of vtg find. Pass --overwrite to replace it.`,
    );
  const { run, file } = modelFlags(flags);
  if (flags.capture && (html === undefined || run === undefined))
    throw new VtgError('INVALID_ARGUMENT', '--capture draws parts of a trained model, so it needs --model and --html.');
  const definition = file === undefined ? undefined : await (await import('./definitions.js')).findDefinition(file);
  const writeOutputs = await planOutputs({ path, isFolder: folder !== undefined, query }, flags);
  await startNamedBackend(flags);
  if (run !== undefined) await (await import('./model-file/trained-code.js')).warnOfOtherCode(run, file);
  const finder = await createFinder({ ...withEncoderFlags(flags), model: run, definition });
  const searching: Promise<Searches> =
    folder === undefined
      ? searchFile(finder, path, query, flags).then((one) => ({ searched: [one], skipped: [] }))
      : searchFolder(finder, folder, query, flags);
  const { searched, skipped } = await searching.finally(() => finder.dispose());

  const outcome = outcomeOf(searched, { ...flags, folder }, finder.minScore);
  console.log(flags.json ? printableJson(outcomeJson(outcome)) : outcomeText(outcome));
  if (html !== undefined) await writeReport(html, query, outcome, { top: flags.top, skipped });
  await writeOutputs(outcome);
}
