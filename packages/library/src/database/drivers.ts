import { VtgError } from '@vtg/metrics';

/** The drivers are optional peers, so that an install of vtg without a library stays small. */
const INSTALL = 'npm install @electric-sql/pglite@0.6.3 @electric-sql/pglite-pgvector@0.1.3 pg@8 pg-boss@10';

/** Waits for a driver's import, and says how to install it if it is missing. */
export function driver<T>(importing: Promise<T>): Promise<T> {
  return importing.catch((cause) => {
    if (!/MODULE_NOT_FOUND$/.test(cause.code)) throw cause;
    throw new VtgError('SETUP', `a library needs its database's packages. Install them with: ${INSTALL}`, { cause });
  });
}
