// The encoders that a library's vectors come from.
import { isSameEncoder } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import type { VectorSpace, VectorTrack } from '@vtg/pipeline';
import { DEFAULT_TEXT, MULTILINGUAL_TEXT } from '@vtg/pipeline/internal';
import type { Sql } from '../database/database.js';

export type Reads = VectorSpace['reads'];

export interface Space {
  readonly id: number;
  readonly about: VectorSpace;
  readonly dim: number;
  /** Of its vector index, or 0 while it has none. */
  readonly lists: number;
  /** The places that it had when that index was built, and those that were added since. */
  readonly indexed: number;
  readonly added: number;
}

export const readSpaces = (sql: Sql): Promise<Space[]> =>
  sql<Space>(
    `SELECT id, dim, lists, places_indexed AS indexed, places_added AS added,
       jsonb_strip_nulls(jsonb_build_object('reads', reads, 'encoder', encoder, 'model', model, 'settings', settings))
         AS about
     FROM vtg.spaces ORDER BY id`,
  );

export function otherEncoder({ reads, encoder, model }: VectorSpace, given = 'another encoder'): VtgError {
  const flag = reads === 'frames' ? 'clip' : 'text';
  return new VtgError(
    'MISMATCH',
    `the library's ${reads} are read by ${model ?? encoder}, and not by ${given}. Give that one with --${flag} or the option ${flag}, or start another library.`,
  );
}

/** By default, words are read by one model if they are English, and by another if not. */
function areDefaultPair(first: VectorSpace, second: VectorSpace): boolean {
  const names = [first, second].map(({ model }) => model?.split('@')[0]);
  return first.reads === 'words' && [DEFAULT_TEXT, MULTILINGUAL_TEXT].every((name) => names.includes(name));
}

/** The space of a track. The first track of its kind decides the library's encoder, and any other is refused. */
export async function spaceOf(sql: Sql, track: VectorTrack): Promise<number> {
  const { reads, encoder, model = null, settings, dim } = track;
  const ofKind = async (): Promise<Space[]> => (await readSpaces(sql)).filter(({ about }) => about.reads === reads);
  const isOwn = (space: Space): boolean => isSameEncoder(space.about.encoder, encoder) && space.dim === dim;
  const known = (await ofKind()).find(isOwn);
  if (known) return known.id;

  await sql('SELECT FROM vtg.library FOR UPDATE');
  const spaces = await ofKind();
  const meanwhile = spaces.find(isOwn);
  if (meanwhile) return meanwhile.id;
  const named = await sql("SELECT FROM vtg.library WHERE settings ? 'text'");
  const isSecond = spaces.length === 1 && named.length === 0 && areDefaultPair(spaces[0].about, track);
  if (spaces.length > 0 && !isSecond) throw otherEncoder(spaces[0].about, `${model ?? encoder}, ${dim} wide`);
  const [{ id }] = await sql<{ id: number }>(
    'INSERT INTO vtg.spaces (reads, encoder, model, settings, dim) VALUES ($1, $2, $3, $4::jsonb, $5) RETURNING id',
    [reads, encoder, model, settings ? JSON.stringify(settings) : null, dim],
  );
  return id;
}
