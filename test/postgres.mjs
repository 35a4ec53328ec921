// A real PostgreSQL with pgvector on loopback, for tests and benchmarks.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** PostgreSQL refuses to run as root. */
const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

const isOpenToAll = (path) => (statSync(path).mode & 1) === 1 && (path === dirname(path) || isOpenToAll(dirname(path)));
const CLONE = fileURLToPath(new URL('..', import.meta.url));

/** An install from conda-forge, which `.ci/run library` makes. It must lie where that user can reach it. */
export const POSTGRES =
  process.env.VTG_POSTGRES ?? (user.uid && !isOpenToAll(CLONE) ? '/opt/vtg-postgres' : join(CLONE, '.cache/postgres'));

export const hasPostgres = () => existsSync(join(POSTGRES, 'bin/postgres'));

export const PASSWORD = 's3cret/pass@word';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/**
 * @param options.folder - Keeps the data there. By default they are removed when the server is.
 * @param options.settings - For `postgresql.conf`.
 */
export async function startPostgres({ folder: kept, settings = {} } = {}) {
  if (!hasPostgres()) throw new Error(`Run: micromamba create -p ${POSTGRES} -c conda-forge postgresql=18 pgvector`);
  const folder = kept ?? mkdtempSync(join(tmpdir(), 'vtg-postgres-'));
  mkdirSync(folder, { recursive: true });
  if (user.uid) chownSync(folder, user.uid, user.gid);
  chmodSync(folder, 0o755);

  function run(program, ...args) {
    const options = { ...user, cwd: folder, encoding: 'utf8' };
    const { status, stdout, stderr, error } = spawnSync(
      join(POSTGRES, 'bin', program),
      ['-D', 'data', ...args],
      options,
    );
    if (status !== 0) throw new Error(`${program} failed: ${error ?? stdout + stderr}`);
  }
  if (!existsSync(join(folder, 'data'))) {
    writeFileSync(join(folder, 'password'), PASSWORD);
    run('initdb', '-U', 'vtg', '--pwfile=password', '--auth=scram-sha-256', '--no-sync', '--no-locale', '-E', 'UTF8');
    // Any network of this machine, for workers in namespaces.
    writeFileSync(join(folder, 'data/pg_hba.conf'), 'host all all samenet scram-sha-256\n');
  }
  const port = await freePort();
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', timezone: 'UTC0', ...settings };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
  writeFileSync(join(folder, 'data/postgresql.conf'), lines.join(''));

  const urlOf = (database, host = '127.0.0.1') =>
    `postgres://vtg:${encodeURIComponent(PASSWORD)}@${host}:${port}/${database}`;
  async function query(url, text, values) {
    // Not at the top, since CI reads this file before it has installed anything.
    const { default: pg } = await import('pg');
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(text, values).finally(() => client.end())).rows;
  }
  const start = () => run('pg_ctl', '-l', 'log', 'start');
  /** `immediate` is a crash, which the next start recovers from. */
  const stop = (mode = 'fast') => run('pg_ctl', '-m', mode, '-t', '600', 'stop');
  let databases = 0;
  start();
  return {
    folder,
    urlOf,
    query,
    start,
    stop,
    /** Makes an empty database, and gives its URL. */
    async newDatabase(name = `library_${databases++}`) {
      await query(urlOf('postgres'), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    remove() {
      stop(kept ? 'fast' : 'immediate');
      if (!kept) rmSync(folder, { recursive: true });
    },
  };
}
