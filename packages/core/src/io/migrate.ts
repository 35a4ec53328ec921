import { type ErrorCode, isVtgError, VtgError } from '@vtg/metrics';

/** A stored format, and the way to it from each of its earlier versions. */
export interface Versioned<Contents> {
  /** What messages call a file of it. */
  readonly name: string;
  /** Counted from 1. */
  readonly version: number;
  /** Under each earlier version, what turns its contents into those of the next. They have not been checked yet. */
  readonly migrations?: Readonly<Record<number, (contents: Contents) => Contents>>;
}

/**
 * Brings contents of the version `stored` up to the format's.
 *
 * @param code - For a version that is no version, and for contents that a migration cannot read.
 */
export function migrate<Contents>(
  { name, version, migrations }: Versioned<Contents>,
  stored: unknown,
  contents: Contents,
  code: ErrorCode,
): Contents {
  if (typeof stored !== 'number' || !Number.isInteger(stored) || stored < 1) {
    const found = stored === undefined ? 'it has none' : `it is ${JSON.stringify(stored).slice(0, 20)}`;
    throw new VtgError(code, `the version of this ${name} must be a number from 1 to ${version}, but ${found}.`);
  }
  if (stored > version) {
    const message = `this ${name} has version ${stored}, and this vtg reads up to ${version}. Upgrade vtg.`;
    throw new VtgError('UNSUPPORTED', message);
  }
  let current = contents;
  for (let from = stored; from < version; from++) {
    const step = migrations?.[from];
    if (!step) throw new TypeError(`The format of the ${name} has no migration from version ${from}.`);
    try {
      current = step(current);
    } catch (cause) {
      if (isVtgError(cause)) throw cause;
      throw new VtgError(code, `this is not a valid ${name} of version ${from}.`, { cause });
    }
  }
  return current;
}

/** The migration to a version that only adds what may be left out. */
export const unchanged = <Contents>(contents: Contents): Contents => contents;
