import type { Library, LibraryOptions } from '@vtg/library';
import { VtgError } from '@vtg/metrics';
import type { BackendFlags } from '../backend.js';
import { type EncoderFlags, withEncoderFlags } from '../encoder-flags.js';
import { startNamedBackend } from '../finder-backend.js';
import { withoutPasswords } from './passwords.js';

export interface LibraryFlags extends LibraryOptions, EncoderFlags, Partial<BackendFlags> {}

const INSTALL =
  'vtg library needs the package @vtg/library. Install its tarball, vtg-library-VERSION.tgz, beside the others: see docs/install.md.';

function missing(cause: NodeJS.ErrnoException): never {
  const isMissing = /MODULE_NOT_FOUND$/.test(cause.code ?? '') && cause.message.includes("'@vtg/library'");
  throw isMissing ? new VtgError('SETUP', INSTALL, { cause }) : cause;
}

/** Runs `use` on the library that the flags name, and closes it. */
export async function withLibrary<T>(flags: LibraryFlags, use: (library: Library) => Promise<T>): Promise<T> {
  const { openLibrary } = await import('@vtg/library').catch(missing);
  await startNamedBackend(flags);
  const library = await openLibrary(withEncoderFlags(flags));
  try {
    return await use(library);
  } catch (error) {
    const message = withoutPasswords(Object(error).message ?? '');
    if (!(error instanceof Error) || message === error.message) throw error;
    throw new VtgError('INVALID_ARGUMENT', message);
  } finally {
    await library.close();
  }
}
