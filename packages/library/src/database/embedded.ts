// PGlite: PostgreSQL as wasm, in this process, on a folder.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { PGlite, Transaction } from '@electric-sql/pglite';
import { isVtgError, VtgError } from '@vtg/metrics';
import { lockFolder } from '@vtg/pipeline/internal';
import pLimit from 'p-limit';
import { type Database, databaseError, noLibrary, SNAPSHOT, type Sql } from './database.js';
import { driver } from './drivers.js';

const DATA = 'vtg-pglite';

/** This file is there while the data are first made, so that what a kill leaves of them is made again. */
const UNFINISHED = 'vtg-pglite.unfinished';

/** PGlite has no background processes. Without upkeep its log would grow, and removed videos would keep their space. */
const TIDY_AFTER_BYTES = 64e6;

const BYTEA = 17;

function explainBusy(folder: string, error: unknown): never {
  if (!isVtgError(error, 'BUSY')) throw error;
  const [owner = 'Another process'] = /^Process \d+/.exec(error.message) ?? [];
  throw new VtgError(
    'BUSY',
    `${owner} has the library ${folder} open, and an embedded library is open only once at a time. Wait for it, or use PostgreSQL, which many can share.`,
  );
}

async function start(folder: string): Promise<PGlite> {
  const [{ PGlite }, { vector }] = await driver(
    Promise.all([import('@electric-sql/pglite'), import('@electric-sql/pglite-pgvector')]),
  );
  const [dataDir, unfinished] = [resolve(folder, DATA), join(folder, UNFINISHED)];
  const isNew = existsSync(unfinished) || !existsSync(dataDir);
  if (isNew) {
    writeFileSync(unfinished, '');
    rmSync(dataDir, { recursive: true, force: true });
    mkdirSync(dataDir);
  }
  const { exitCode } = process;
  try {
    // PGlite would start an empty database over the files of one that has lost this file.
    if (!(isNew || existsSync(join(dataDir, 'PG_VERSION')))) throw new Error('PG_VERSION is missing');
    const pglite = await PGlite.create({
      dataDir,
      extensions: { vector },
      // Its own take a function call for each byte.
      serializers: { [BYTEA]: (bytes: Buffer) => `\\x${bytes.toString('hex')}` },
      parsers: { [BYTEA]: (text: string) => Buffer.from(text.slice(2), 'hex') },
    });
    rmSync(unfinished, { force: true });
    return pglite;
  } catch (cause) {
    const why = `(${Object(cause).message ?? 'PGlite gave no reason'})`;
    if (isNew) throw new VtgError('WRITE_FAILED', `${folder}: the library could not be made ${why}.`, { cause });
    const remedy = 'Restore the folder from a copy, or add the videos to a new one.';
    throw new VtgError('DAMAGED', `${folder}: the library's database does not start ${why}. ${remedy}`, { cause });
  } finally {
    // The wasm program sets it.
    process.exitCode = exitCode;
  }
}

export async function openEmbedded(folder: string, create: boolean): Promise<Database> {
  if (!create && (!existsSync(join(folder, DATA)) || existsSync(join(folder, UNFINISHED)))) throw noLibrary(folder);
  const lock = await lockFolder(folder).catch((error) => explainBusy(folder, error));
  const pglite = await start(folder).catch((error) => {
    lock[Symbol.dispose]();
    throw error;
  });

  const sqlOn =
    (target: PGlite | Transaction, signal?: AbortSignal): Sql =>
    async <Row>(text: string, values?: readonly unknown[]) => {
      // PGlite never waits, so this is when timers, signals and other requests get their turn.
      await setImmediate();
      signal?.throwIfAborted();
      try {
        const result = values ? await target.query(text, [...values]) : (await target.exec(text)).at(-1);
        return (result?.rows ?? []) as Row[];
      } catch (error) {
        throw databaseError(folder, error as Error);
      }
    };

  /** There is one connection. */
  const inTurn = pLimit(1);
  const held = <T>(work: () => Promise<T>): Promise<T> =>
    inTurn(() => {
      lock.expectHeld();
      return work();
    });
  const session: Database['session'] = (work, signal) => held(() => work(sqlOn(pglite, signal)));

  return {
    name: folder,
    session,
    transaction: (work, { snapshot, signal } = {}) =>
      held(() =>
        pglite.transaction(async (transaction) => {
          const sql = sqlOn(transaction, signal);
          if (snapshot) await sql(SNAPSHOT);
          return work(sql);
        }),
      ),
    tidy: () =>
      session(async (sql) => {
        const [{ logged }] = await sql<{ logged: number }>(
          `SELECT (pg_current_wal_lsn() - redo_lsn)::float8 AS logged FROM pg_control_checkpoint()`,
        );
        if (logged < TIDY_AFTER_BYTES) return;
        await sql('VACUUM');
        await sql('CHECKPOINT');
      }),
    async close() {
      const { exitCode } = process;
      await inTurn(() => pglite.close()).finally(() => lock[Symbol.dispose]());
      process.exitCode = exitCode;
    },
  };
}
