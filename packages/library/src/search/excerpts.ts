// Stretches of stored videos, as short videos that a finder can open.
import { stepsWithin } from '@vtg/core/internal';
import type { VectorTrack, VideoVectors } from '@vtg/pipeline';
import type { Sql } from '../database/database.js';
import type { Space } from '../store/spaces.js';
import type { Stretch } from './propose.js';

/** So many are in memory at a time. */
const BATCH = 64;

export const stepsOf = ({ duration, step }: Stretch['video']): number => stepsWithin(duration, step);

export const contains = (outer: Stretch, inner: Stretch): boolean =>
  outer.video.key === inner.video.key && outer.from <= inner.from && inner.to <= outer.to;

/** Widens each stretch by a margin of steps, within its video, and joins those that then meet. */
export function surroundings(stretches: readonly Stretch[], marginOf: (video: Stretch['video']) => number): Stretch[] {
  const joined: Stretch[] = [];
  for (const { video, ...own } of stretches.toSorted((a, b) => a.video.key - b.video.key || a.from - b.from)) {
    const [from, to] = [Math.max(own.from - marginOf(video), 0), Math.min(own.to + marginOf(video), stepsOf(video))];
    const last = joined.at(-1);
    if (last?.video.key === video.key && from <= last.to)
      joined[joined.length - 1] = { ...last, to: Math.max(last.to, to) };
    else joined.push({ video, from, to });
  }
  return joined;
}

/** Some of a stretch's vectors in one space, from the step `first` of its video. */
interface Piece {
  readonly at: number;
  readonly space: number;
  readonly first: number;
  readonly bytes: Uint8Array;
}

const readPieces = (sql: Sql, stretches: readonly Stretch[], spaces: readonly Space[]): Promise<Piece[]> =>
  sql<Piece>(
    `SELECT (at - 1)::integer AS at, space, cut.low AS first,
       substring(vectors FROM (cut.low - first) * dim * 4 + 1 FOR (cut.high - cut.low) * dim * 4) AS bytes
     FROM unnest($1::integer[], $2::integer[], $3::integer[]) WITH ORDINALITY AS stretch(video, low, high, at)
       JOIN vtg.parts USING (video)
       JOIN vtg.spaces ON id = space,
       LATERAL (SELECT greatest(stretch.low, first) AS low, least(stretch.high, first + steps) AS high) AS cut
     WHERE cut.low < cut.high AND space = ANY ($4::integer[])`,
    [
      stretches.map(({ video }) => video.key),
      stretches.map(({ from }) => from),
      stretches.map(({ to }) => to),
      spaces.map(({ id }) => id),
    ],
  );

function toVectors({ video, from, to }: Stretch, pieces: readonly Piece[], spaces: readonly Space[]): VideoVectors {
  const { step } = video;
  const steps = to - from;
  const tracks = spaces.flatMap(({ id, about, dim }): VectorTrack[] => {
    const own = pieces.filter(({ space }) => space === id);
    if (own.length === 0) return [];
    const bytes = new Uint8Array(steps * dim * 4);
    for (const piece of own) bytes.set(piece.bytes, (piece.first - from) * dim * 4);
    return [{ ...about, values: new Float32Array(bytes.buffer), steps, dim }];
  });
  // A finder puts the frames first.
  tracks.sort((a, b) => (a.reads < b.reads ? -1 : 1));
  return { duration: Math.min(steps * step, video.duration - from * step), step, tracks, cues: [], notes: [] };
}

export async function* excerptsOf(
  sql: Sql,
  stretches: readonly Stretch[],
  spaces: readonly Space[],
): AsyncGenerator<[Stretch, VideoVectors]> {
  for (let done = 0; done < stretches.length; done += BATCH) {
    const batch = stretches.slice(done, done + BATCH);
    const pieces = await readPieces(sql, batch, spaces);
    for (const [at, stretch] of batch.entries()) {
      const own = pieces.filter((piece) => piece.at === at);
      yield [stretch, toVectors(stretch, own, spaces)];
    }
  }
}
