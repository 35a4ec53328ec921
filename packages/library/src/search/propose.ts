// The places that are nearest to a query, from the database.
import type { LibraryFilter } from '../contracts.js';
import type { Sql } from '../database/database.js';
import { filterValues, IS_KEPT } from '../store/catalog.js';
import { INDEXED_FROM, indexedVector } from '../store/vector-index.js';
import type { Target } from './scope.js';

/** A search reads this many times the square root of the index's lists. */
const PROBES = 3;

/** The steps of a video from `from` up to, but not including, `to`. */
export interface Stretch {
  readonly video: { readonly key: number; readonly id: string; readonly duration: number; readonly step: number };
  readonly from: number;
  readonly to: number;
}

/** The lists to read, or none where it is as quick to read every place that the filter keeps. */
function probesFor({ space: { lists, indexed, added }, places }: Target): number | undefined {
  if (lists === 0 || places < INDEXED_FROM) return undefined;
  const kept = Math.min(places / (indexed + added), 1);
  // The fewer that are kept, the farther the best of them lie from the query.
  const probes = Math.ceil(PROBES * Math.sqrt(lists / kept));
  return probes / lists < kept ? probes : undefined;
}

/** Up to `limit` places, the nearest first. */
export async function propose(sql: Sql, target: Target, filter: LibraryFilter, limit: number): Promise<Stretch[]> {
  const { space, vector } = target;
  const probes = probesFor(target);
  // Without a sort, only the index gives the order. An iterative scan reads further lists until it has enough places.
  if (probes)
    await sql(
      `SET LOCAL enable_sort = off; SET LOCAL jit = off; SET LOCAL work_mem = '32MB';
       SET LOCAL ivfflat.probes = ${probes}; SET LOCAL ivfflat.iterative_scan = relaxed_order`,
    );
  const order = probes ? `${indexedVector(space)} <#> $3::halfvec` : 'vector <#> $3::halfvec, id, first';
  const rows = await sql<Stretch['video'] & { first: number; steps: number }>(
    `SELECT key, id, duration, step, first, steps FROM vtg.places JOIN vtg.videos ON key = video
     WHERE space = ${space.id} AND ${IS_KEPT} ORDER BY ${order} LIMIT $4`,
    [...filterValues(filter), `[${vector.join()}]`, limit],
  );
  if (probes) await sql('SET LOCAL enable_sort = on');
  return rows.map(({ first, steps, ...video }) => ({ video, from: first, to: first + steps }));
}
