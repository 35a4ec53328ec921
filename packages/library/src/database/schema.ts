// The tables, in the schema `vtg`. The queue has a schema of its own, which pg-boss migrates.
import { VtgError } from '@vtg/metrics';
import { type Database, isDatabaseFault, noLibrary, type Sql, Unreachable } from './database.js';

/** Each brings the schema from the version before to its own, which is its place from 1. A released one never changes. */
export const MIGRATIONS: readonly string[] = [
  `CREATE SCHEMA IF NOT EXISTS vtg;

  -- One row. The settings are the encoders that were asked for by name.
  CREATE TABLE vtg.library (version integer NOT NULL, settings jsonb NOT NULL DEFAULT '{}');
  INSERT INTO vtg.library (version) VALUES (0);

  -- An encoder, and the state of its vector index.
  CREATE TABLE vtg.spaces (
    id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    reads text NOT NULL CHECK (reads IN ('frames', 'words')),
    encoder text NOT NULL,
    model text,
    settings jsonb,
    dim integer NOT NULL,
    lists integer NOT NULL DEFAULT 0,
    places_indexed integer NOT NULL DEFAULT 0,
    places_added integer NOT NULL DEFAULT 0
  );

  -- An ID has up to two rows: the version that is searched, and the one that is to replace it.
  CREATE TABLE vtg.videos (
    key integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    id text COLLATE "C" NOT NULL,
    state text NOT NULL CHECK (state IN ('adding', 'queued', 'failed', 'ready')),
    path text,
    metadata jsonb NOT NULL,
    reading jsonb NOT NULL,
    stamps jsonb,
    restarts integer NOT NULL,
    cause text,
    duration float8,
    step float8,
    notes jsonb NOT NULL DEFAULT '[]',
    frames_space integer REFERENCES vtg.spaces,
    words_space integer REFERENCES vtg.spaces,
    frames_places integer NOT NULL DEFAULT 0,
    words_places integer NOT NULL DEFAULT 0
  );
  CREATE UNIQUE INDEX ON vtg.videos (id, (state = 'ready'));
  CREATE INDEX ON vtg.videos (state) WHERE state <> 'ready';
  CREATE INDEX ON vtg.videos USING gin (metadata jsonb_path_ops);

  -- The vectors of a run of steps, as little-endian float32. A row with no space says that there is nothing to read.
  CREATE TABLE vtg.parts (
    video integer REFERENCES vtg.videos ON DELETE CASCADE,
    reads text,
    first integer,
    steps integer NOT NULL,
    space integer REFERENCES vtg.spaces,
    places integer NOT NULL,
    vectors bytea,
    PRIMARY KEY (video, reads, first)
  );
  -- Uncompressed, so that a few steps can be read without the rest.
  ALTER TABLE vtg.parts ALTER vectors SET STORAGE EXTERNAL;

  -- What the vector index holds: the mean of a few similar steps.
  CREATE TABLE vtg.places (
    video integer REFERENCES vtg.videos ON DELETE CASCADE,
    space integer,
    first integer,
    steps integer NOT NULL,
    vector halfvec NOT NULL,
    PRIMARY KEY (video, space, first)
  );
  ALTER TABLE vtg.places ALTER vector SET STORAGE MAIN, ALTER vector SET STATISTICS 0;

  CREATE TABLE vtg.cues (
    video integer REFERENCES vtg.videos ON DELETE CASCADE,
    position integer,
    start float8 NOT NULL,
    "end" float8 NOT NULL,
    text text NOT NULL,
    PRIMARY KEY (video, position)
  );`,
];

const INSTALL_PGVECTOR =
  "Install pgvector 0.8 or later on the server: conda-forge's package pgvector, postgresql-VERSION-pgvector from apt.postgresql.org, or the image pgvector/pgvector. See https://github.com/pgvector/pgvector#installation";

/** 0.8 brought the iterative scans that filters need. */
const isTooOld = (version: string): boolean => /^0\.[0-7]\./.test(version);

async function ensurePgvector(sql: Sql, name: string): Promise<void> {
  const [found] = await sql<{ available: string; installed: string | null }>(
    `SELECT default_version AS available, installed_version AS installed
     FROM pg_available_extensions WHERE name = 'vector'`,
  );
  const lacking = (what: string): VtgError => new VtgError('SETUP', `${name}: ${what}`);
  if (!found) throw lacking(`the server has no pgvector. ${INSTALL_PGVECTOR}`);
  if (isTooOld(found.available)) throw lacking(`the server's pgvector is ${found.available}. ${INSTALL_PGVECTOR}`);
  if (found.installed && isTooOld(found.installed))
    throw lacking(`the database uses pgvector ${found.installed}. As a superuser, run: ALTER EXTENSION vector UPDATE;`);
  if (found.installed) return;
  await sql('CREATE EXTENSION IF NOT EXISTS vector').catch((error) => {
    if (!isDatabaseFault(error) || error instanceof Unreachable) throw error;
    throw new VtgError('SETUP', `${error.message} As a superuser, run in this database: CREATE EXTENSION vector;`);
  });
}

async function versionOf(sql: Sql): Promise<number> {
  const tables = await sql("SELECT FROM pg_tables WHERE schemaname = 'vtg' AND tablename = 'library'");
  return tables.length === 0 ? 0 : (await sql<{ version: number }>('SELECT version FROM vtg.library'))[0].version;
}

/** Brings the schema up to date in one transaction. It writes nothing if it is, so a role that only reads can search. */
export function migrate(
  database: Database,
  create: boolean,
  signal?: AbortSignal,
  migrations = MIGRATIONS,
): Promise<void> {
  const { name } = database;
  return database.transaction(
    async (sql) => {
      if ((await versionOf(sql)) === migrations.length) return;
      // Many workers may start at once.
      await sql("SELECT pg_advisory_xact_lock(hashtextextended('vtg schema', 0))");
      const version = await versionOf(sql);
      if (version === 0 && !create) throw noLibrary(name);
      if (version > migrations.length)
        throw new VtgError(
          'UNSUPPORTED',
          `${name}: the library is of version ${version}, and this vtg reads up to ${migrations.length}. Upgrade vtg.`,
        );
      await ensurePgvector(sql, name);
      for (const migration of migrations.slice(version)) await sql(migration);
      await sql('UPDATE vtg.library SET version = $1', [migrations.length]);
    },
    { signal },
  );
}
