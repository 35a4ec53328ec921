// Each space has an IVFFlat index of its places. It builds far faster than HNSW, and ranks its lists by the same inner product
// as the search, which suits queries that lie far from all frames. Its lists are fitted to the data, so it is built anew
// each time that a space doubles.
import type { Database, Sql } from '../database/database.js';
import { readSpaces, type Space } from './spaces.js';

/** With fewer places, a search reads them all. */
export const INDEXED_FROM = 4096;

/** pgvector indexes no wider vectors. */
const MOST_DIM = 4000;

/** The memory of a build rises with the square of the lists, and is 1 GB at this many. */
const MOST_LISTS = 2000;

const LOCK = "hashtextextended('vtg index', 0)";

/** What is indexed. A query must use the same expression. */
export const indexedVector = ({ dim }: Space): string => `vector::halfvec(${dim})`;

const isStale = ({ dim, indexed, added }: Space): boolean =>
  dim <= MOST_DIM && added >= Math.max(indexed, INDEXED_FROM);

/** pgvector's k-means holds 50 samples for each list, each with its vector and a bound for each list. */
const buildMegabytes = (lists: number, dim: number): number =>
  Math.ceil(64 + (Math.max(50 * lists, 10_000) * (2 * dim + 4 * lists)) / 1e6);

async function rebuild(sql: Sql, space: Space): Promise<void> {
  const { id, dim, added } = space;
  const indexes = await sql<{ name: string; isValid: boolean }>(
    `SELECT relname AS name, indisvalid AS "isValid" FROM pg_index JOIN pg_class ON oid = indexrelid
     WHERE indrelid = 'vtg.places'::regclass AND relname ~ $1`,
    [`^places_${id}_[0-9]+$`],
  );
  const drop = async (isValid: boolean): Promise<void> => {
    for (const index of indexes) if (index.isValid === isValid) await sql(`DROP INDEX CONCURRENTLY vtg.${index.name}`);
  };
  // A build that was killed leaves an invalid one.
  await drop(false);
  const [{ count }] = await sql<{ count: number }>('SELECT count(*)::integer FROM vtg.places WHERE space = $1', [id]);
  const lists = count < INDEXED_FROM ? 0 : Math.min(Math.round(Math.sqrt(count)), MOST_LISTS);
  if (lists > 0) {
    const number = 1 + Math.max(0, ...indexes.map(({ name }) => Number(name.split('_')[2])));
    await sql(`SET maintenance_work_mem = '${buildMegabytes(lists, dim)}MB'`);
    await sql(
      `CREATE INDEX CONCURRENTLY places_${id}_${number} ON vtg.places
       USING ivfflat ((${indexedVector(space)}) halfvec_ip_ops) WITH (lists = ${lists}) WHERE space = ${id}`,
    );
    await sql('RESET maintenance_work_mem');
  }
  // Places that have no index yet still count as added.
  const [indexed, left] = lists > 0 ? [count, 0] : [0, count];
  await sql('UPDATE vtg.spaces SET lists = $2, places_indexed = $3, places_added = places_added - $4 WHERE id = $1', [
    id,
    lists,
    indexed,
    added - left,
  ]);
  await drop(true);
  await sql('ANALYZE vtg.videos, vtg.parts, vtg.places');
}

/** Builds the indexes that are due, unless another process is at it. On a server, others go on searching and adding. */
export function refreshIndexes(database: Database, signal?: AbortSignal): Promise<void> {
  return database.session(async (sql) => {
    if (!(await readSpaces(sql)).some(isStale)) return;
    const [{ isOurs }] = await sql<{ isOurs: boolean }>(`SELECT pg_try_advisory_lock(${LOCK}) AS "isOurs"`);
    if (!isOurs) return;
    for (const space of (await readSpaces(sql)).filter(isStale)) await rebuild(sql, space);
    await sql(`SELECT pg_advisory_unlock(${LOCK})`);
  }, signal);
}
