import { directionOf } from '@vtg/core/internal';
import type { VectorSpace } from './contracts.js';
import { forQueries } from './encoders.js';
import { unreadQuery } from './language.js';
import { foreignQuery, type Method } from './method.js';

/**
 * A query's vector in a track's space, and as much of the query as was used.
 *
 * @param stated - The query's language, if the user has stated it.
 */
export async function queryVector(
  method: Method,
  whole: string,
  space: VectorSpace,
  stated?: string,
): Promise<{ vector: Float32Array; query: string }> {
  const encoder = await method.encoderOf(space);
  const language = await unreadQuery(whole, encoder, stated);
  if (language !== undefined) throw foreignQuery(language, [space.reads], method.reading.isTrained);
  const query = await forQueries(encoder).fitted(whole);
  const [encoded] = await forQueries(encoder).encode([query]);
  return { vector: directionOf(encoded, encoder), query };
}
