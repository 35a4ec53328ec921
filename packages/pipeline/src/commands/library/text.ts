// What `vtg library` prints for people.
import type {
  Added,
  LibraryFilter,
  LibrarySearch,
  LibrarySearchOptions,
  LibraryStatus,
  LibraryVideo,
} from '@vtg/library';
import type { Searched } from '../../report/moment-lines.js';
import { printable } from '../../report/printable.js';
import { outcomeText } from '../find/outcome.js';
import { clock } from '../training/progress.js';

const NONE_KEPT = `--where keeps no video. The value in key=value is text, so year=2024 does not match '{"year":2024}'.`;
const NO_THRESHOLD =
  'The threshold rises with the length that is searched, so a true match may miss it. --min-score 0 lists the best moments anyway.';
const NOT_PRUNED = ' Videos below an empty folder or a broken link are kept, as their drive may not be mounted.';

const lines = (texts: readonly string[]): string => texts.map(printable).join('\n');

export function addedText({ added, unchanged, queued, failed, missing, removed }: Added, isPruned = false): string {
  const counts = { queued, unchanged, failed, missing, removed };
  const others = Object.entries(counts).flatMap(([name, { length }]) => (length > 0 ? `; ${name}: ${length}` : []));
  const advice = isPruned ? NOT_PRUNED : ' --prune removes the videos that are missing.';
  return `Videos added: ${added.length}${others.join('')}.${missing.length > 0 ? advice : ''}`;
}

export function searchText({ moments, closest, notes, ...search }: LibrarySearch, given: LibrarySearchOptions): string {
  if (search.duration === 0) return `Nowhere: ${given.where ? NONE_KEPT : 'there is no video to search.'}`;
  const toHit = (moment: LibrarySearch['moments'][number]) => ({ video: { file: moment.video } as Searched, moment });
  const hits = { hits: moments.map(toHit), closest: closest && toHit(closest) };
  const advice = closest && given.minScore === undefined ? [NO_THRESHOLD] : [];
  return outcomeText({
    ...search,
    ...hits,
    notes: [...advice, ...notes.map(printable)],
    searched: [],
    folder: 'library',
  });
}

export const listText = (videos: readonly LibraryVideo[], { where }: LibraryFilter): string =>
  lines(
    videos.map(({ id, duration, reads, metadata }) =>
      [
        id,
        clock(duration),
        reads.join(' and '),
        ...(Object.keys(metadata).length > 0 ? [JSON.stringify(metadata)] : []),
      ].join('  '),
    ),
  ) || (where ? NONE_KEPT : 'There are no videos.');

export const statusText = ({ videos, duration, queued, unfinished, failed, encoders }: LibraryStatus): string =>
  lines([
    `Videos: ${videos}, of ${clock(duration)} in all.`,
    ...encoders.map(({ reads, model, encoder }) => `The ${reads} are read by ${model ?? encoder}.`),
    ...(queued > 0 ? [`Queued for vtg library work: ${queued}.`] : []),
    ...(unfinished > 0 ? [`Being added, or stopped part of the way: ${unfinished}.`] : []),
    ...(failed.length > 0 ? [`Failed: ${failed.length}.`] : []),
    ...failed.map((failure) => `  ${failureText(failure)}`),
  ]);

/** A cause begins with the file's path, which is most often its ID too. */
export const failureText = ({ video, cause }: Added['failed'][number]): string =>
  cause.startsWith(video) ? cause : `${video}: ${cause}`;
