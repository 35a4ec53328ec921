// What `vtg library` prints for people.
import type { Added, LibrarySearch, LibraryStatus, LibraryVideo } from '@vtg/library';
import type { Searched } from '../../report/moment-lines.js';
import { printable } from '../../report/printable.js';
import { outcomeText } from '../find/outcome.js';
import { clock } from '../training/progress.js';

const lines = (texts: readonly string[]): string => texts.map(printable).join('\n');

export function addedText({ added, unchanged, queued, failed, missing }: Added, isPruned = false): string {
  const counts = { queued, unchanged, failed, [isPruned ? 'removed' : 'missing']: missing };
  const others = Object.entries(counts).flatMap(([name, { length }]) => (length > 0 ? `; ${name}: ${length}` : []));
  const advice = missing.length > 0 && !isPruned ? ' --prune removes the videos whose files are missing.' : '';
  return `Videos added: ${added.length}${others.join('')}.${advice}`;
}

export function searchText({ moments, closest, notes, ...search }: LibrarySearch): string {
  if (search.duration === 0) return 'Nowhere: there is no video to search.';
  const toHit = (moment: LibrarySearch['moments'][number]) => ({ video: { file: moment.video } as Searched, moment });
  const hits = { hits: moments.map(toHit), closest: closest && toHit(closest) };
  return outcomeText({ ...search, ...hits, notes: notes.map(printable), searched: [], folder: 'library' });
}

export const listText = (videos: readonly LibraryVideo[]): string =>
  lines(
    videos.map(({ id, duration, reads, metadata }) =>
      [
        id,
        clock(duration),
        reads.join(' and '),
        ...(Object.keys(metadata).length > 0 ? [JSON.stringify(metadata)] : []),
      ].join('  '),
    ),
  ) || 'There are no videos.';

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
