import { idWithoutFolders } from './without-folders.js';

/** `name@first-second`, where both parts are hexadecimal digests. */
const ID = /^(.*@[\da-f]{12})-[\da-f]{12}$/;

/**
 * Whether two IDs name one encoder. A pretrained encoder's ID has two digests, and the second covers all that changes a
 * result. Files of version 1 hold only the first, so that is all that can be compared with them. A checkpoint holds
 * an ID without the folders of any path in it.
 */
export function isSameEncoder(a: string | undefined, b: string | undefined): boolean {
  if (a === undefined || b === undefined) return false;
  const isStoredAs = (id: string, stored: string): boolean => [ID.exec(id)?.[1], idWithoutFolders(id)].includes(stored);
  return a === b || isStoredAs(a, b) || isStoredAs(b, a);
}
