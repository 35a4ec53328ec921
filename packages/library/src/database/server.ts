// PostgreSQL, by URL.
import { setTimeout } from 'node:timers/promises';
import type { PoolClient } from 'pg';
import { refuse } from '../checks.js';
import { type Database, databaseError, SNAPSHOT, type Sql, Unreachable } from './database.js';
import { driver } from './drivers.js';

/** How long a transaction waits for a server that has answered before, as while it restarts. */
const PATIENCE_MS = 30_000;
const RETRY_MS = 250;
const CONNECT_MS = 10_000;

/** The SQLSTATEs of a connection that broke, a server that is stopping, starting or full, and a deadlock. */
const PASSING = /^(08|57P0|53300|25P03|40P01)/;

/** A machine that vanishes in a transaction must not keep its locks. */
const WRITE = "SET LOCAL idle_in_transaction_session_timeout = '2min'";

const BAD_URL =
  'the URL of the database cannot be read. Its form is postgres://user:password@host:port/database, with any of / ? # @ % in a name or password percent-encoded.';

export async function openServer(url: string): Promise<Database> {
  const { default: pg } = await driver(import('pg'));

  function describe(): string {
    // With such a character in the password, the rest of it would be taken for the host or the database.
    if (/^\w+:\/\/[^/?#]*[/?#].*@/s.test(url)) refuse(BAD_URL);
    try {
      const { host, port, database = '' } = new pg.Client({ connectionString: url });
      return `postgres://${host}:${port}/${database}`;
    } catch (error) {
      const { syscall, path } = error as NodeJS.ErrnoException;
      refuse(syscall ? `${path}, which the URL of the database names, cannot be read.` : BAD_URL);
    }
  }
  const name = describe();
  const pool = new pg.Pool({
    connectionString: url,
    fallback_application_name: 'vtg',
    connectionTimeoutMillis: CONNECT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_MS,
    allowExitOnIdle: true,
  });
  // A broken connection fails its next statement. Its event would end the process if nothing listened.
  const ignore = (): void => undefined;
  pool.on('error', ignore).on('connect', (client) => client.on('error', ignore));
  let hasAnswered = false;

  function fail(error: NodeJS.ErrnoException): never {
    if (error instanceof pg.DatabaseError && !PASSING.test(error.code ?? '')) throw databaseError(name, error);
    if (/^SASL/.test(error.message))
      throw databaseError(name, { code: '28', message: 'the server needs a password, in the URL or in PGPASSWORD' });
    throw new Unreachable(`${name}: no connection to the database (${error.message || error.code}).`);
  }

  const sqlOn =
    (client: PoolClient): Sql =>
    async (text, values) =>
      [await client.query(text, values && [...values]).catch(fail)].flat().at(-1)?.rows ?? [];

  function connect(signal?: AbortSignal): Promise<PoolClient> {
    const connecting = pool.connect().catch(fail);
    return new Promise((resolve, reject) => {
      const stop = (): void => {
        reject(signal?.reason);
        connecting.then((client) => client.release(), ignore);
      };
      signal?.addEventListener('abort', stop);
      connecting.finally(() => signal?.removeEventListener('abort', stop)).then(resolve, reject);
    });
  }

  /** After a failure the connection is closed, which rolls back its transaction and frees its locks. */
  async function session<T>(work: (sql: Sql) => Promise<T>, signal?: AbortSignal): Promise<T> {
    signal?.throwIfAborted();
    const client = await connect(signal);
    hasAnswered = true;
    let isReleased = false;
    const release = (isSound = false): void => {
      if (!isReleased) client.release(!isSound);
      isReleased = true;
    };
    const drop = (): void => release();
    signal?.addEventListener('abort', drop);
    try {
      signal?.throwIfAborted();
      const result = await work(sqlOn(client));
      release(true);
      return result;
    } catch (error) {
      drop();
      signal?.throwIfAborted();
      throw error;
    } finally {
      signal?.removeEventListener('abort', drop);
    }
  }

  return {
    name,
    session,
    async transaction(work, { snapshot, signal } = {}) {
      let deadline: number | undefined;
      for (;;) {
        try {
          return await session(async (sql) => {
            await sql(`BEGIN; ${snapshot ? SNAPSHOT : `SET TRANSACTION ISOLATION LEVEL READ COMMITTED; ${WRITE}`}`);
            const result = await work(sql);
            await sql('COMMIT');
            return result;
          }, signal);
        } catch (error) {
          deadline ??= performance.now() + PATIENCE_MS;
          if (!(error instanceof Unreachable && hasAnswered && performance.now() < deadline)) throw error;
          await setTimeout(RETRY_MS);
        }
      }
    },
    tidy: async () => undefined,
    close: () => pool.end(),
  };
}
