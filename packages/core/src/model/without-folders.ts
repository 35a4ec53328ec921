/** A path from the root, a drive, a home folder or a parent folder; alone, or after a label as in `onnx:/models/a`. */
const OUTSIDE_PATH = /(?<=^|[\s:=(])(?:file:|[a-z]:|~[\w.-]*|\.\.)?[\\/].*/is;

const WEB_ADDRESS = /^(https?:\/\/)(?:[^/?#]*@)?([^?#]*).*/is;

/**
 * An encoder's place without what it tells of a machine: a path keeps its last name, and a URL loses its password and
 * its query. A name on the hub stays as it is.
 */
export function withoutFolders(place: string): string {
  if (WEB_ADDRESS.test(place)) return place.replace(WEB_ADDRESS, '$1$2');
  return place.replace(OUTSIDE_PATH, (path) => path.split(/[\\/]/).findLast(Boolean) ?? '.');
}

/** The same for an encoder's ID, which a user may have made of a path. That of joined features is `a + b`. */
export const idWithoutFolders = (id: string): string => id.split(' + ').map(withoutFolders).join(' + ');
