// Stores a version's vectors, and makes it the one that is searched once they are all there. The caller holds its lock.
import { stepsWithin } from '@vtg/core/internal';
import type { VectorTrack, VideoVectors } from '@vtg/pipeline';
import { storable } from '../checks.js';
import type { Sql } from '../database/database.js';
import { placesOf } from './places.js';
import { type Reads, spaceOf } from './spaces.js';
import { PartsDisagree, type Version } from './versions.js';

/** The steps of a job of frames, and of a row of vectors. Stored libraries and their queues depend on it. */
export const PART_STEPS = 256;

/** One job: all of a video's words, or its frames from the step `first`. */
export interface Part {
  readonly reads: Reads;
  readonly first: number;
}

const firstsOf = (steps: number): number[] =>
  Array.from({ length: Math.ceil(steps / PART_STEPS) }, (_, at) => at * PART_STEPS);

/** The parts that are known to be missing. The first part of the frames shows whether there are more. */
export async function missingParts(sql: Sql, { key }: Version): Promise<Part[]> {
  const stored = await sql<Part & { space: number | null; duration: number; step: number }>(
    'SELECT reads, first, space, duration, step FROM vtg.parts JOIN vtg.videos ON key = video WHERE video = $1',
    [key],
  );
  const frames = stored.find(({ reads, space }) => reads === 'frames' && space !== null);
  const firsts = frames ? firstsOf(stepsWithin(frames.duration, frames.step)) : [0];
  const all: Part[] = [{ reads: 'words', first: 0 }, ...firsts.map((first) => ({ reads: 'frames' as const, first }))];
  const done = new Set(stored.map(({ reads, first }) => `${reads} ${first}`));
  return all.filter(({ reads, first }) => !done.has(`${reads} ${first}`));
}

async function storeTrack(sql: Sql, video: number, track: VectorTrack, offset: number): Promise<void> {
  const { reads, dim } = track;
  const space = await spaceOf(sql, track);
  let added = 0;
  for (const from of firstsOf(track.steps)) {
    const values = track.values.subarray(from * dim, (from + PART_STEPS) * dim);
    const [first, places] = [offset + from, placesOf(values, dim, reads)];
    const bytes = Buffer.from(values.buffer, values.byteOffset, values.byteLength);
    const row = [video, reads, first, values.length / dim, space, places.length, bytes];
    await sql('INSERT INTO vtg.parts VALUES ($1, $2, $3, $4, $5, $6, $7)', row);
    await sql(
      `INSERT INTO vtg.places SELECT $1, $2, first, steps, vector::halfvec
       FROM unnest($3::integer[], $4::integer[], string_to_array($5, ';')) AS place(first, steps, vector)`,
      [
        video,
        space,
        places.map((place) => first + place.first),
        places.map(({ steps }) => steps),
        places.map(({ vector }) => `[${vector.join()}]`).join(';'),
      ],
    );
    added += places.length;
  }
  await sql('UPDATE vtg.spaces SET places_added = places_added + $2 WHERE id = $1', [space, added]);
}

/** @param vectors - What the finder made of that part. Its track may be longer than a part, or absent. */
export async function storePart(sql: Sql, { key }: Version, part: Part, vectors: VideoVectors): Promise<void> {
  const { duration, step, cues, notes } = vectors;
  const [first] = await sql<{ duration: number; step: number }>(
    `UPDATE vtg.videos SET duration = coalesce(duration, $2), step = coalesce(step, $3)
     WHERE key = $1 RETURNING duration, step`,
    [key, duration, step],
  );
  if (first.step !== step || stepsWithin(first.duration, step) !== stepsWithin(duration, step))
    throw new PartsDisagree(
      `it was read as ${first.duration} s in steps of ${first.step} s, and then as ${duration} s in steps of ${step} s. Do all workers have the same ffmpeg?`,
    );
  const track = vectors.tracks.find(({ reads }) => reads === part.reads);
  if (track) await storeTrack(sql, key, track, part.first);
  else await sql('INSERT INTO vtg.parts VALUES ($1, $2, $3, 0, NULL, 0, NULL)', [key, part.reads, part.first]);
  if (part.reads === 'frames') return;
  await sql('UPDATE vtg.videos SET notes = $2::jsonb WHERE key = $1', [key, JSON.stringify(notes.map(storable))]);
  await sql(
    `INSERT INTO vtg.cues SELECT $1, position, start, "end", text
     FROM jsonb_to_recordset($2::jsonb) AS cue(position integer, start float8, "end" float8, text text)`,
    [
      key,
      JSON.stringify(cues.map(({ start, end, text }, position) => ({ position, start, end, text: storable(text) }))),
    ],
  );
}

/** Puts a whole version in the place of the one before it. */
export async function publish(sql: Sql, { id, key }: Version): Promise<void> {
  await sql('DELETE FROM vtg.videos WHERE id = $1 AND key <> $2', [id, key]);
  const totals = (reads: Reads): string =>
    `(${reads}_space, ${reads}_places) =
       (SELECT min(space), sum(places) FROM vtg.parts WHERE video = $1 AND reads = '${reads}')`;
  await sql(`UPDATE vtg.videos SET state = 'ready', ${totals('frames')}, ${totals('words')} WHERE key = $1`, [key]);
}
