import type { Moment } from '@vtg/metrics';
import type { Extras, VideoIndex } from '../contracts.js';

/** An index that answers through `find`, and leaves saving, joining windows and disposing to `inner`. */
export function wrapIndex<M extends Moment, Query, X extends Extras>(
  inner: Omit<VideoIndex<M, never, X>, 'find'>,
  find: VideoIndex<M, Query, X>['find'],
): VideoIndex<M, Query, X> {
  const dispose = (): void => inner.dispose();
  const { joinWindows, save } = inner;
  return { find, joinWindows: joinWindows?.bind(inner), save: save?.bind(inner), dispose, [Symbol.dispose]: dispose };
}
