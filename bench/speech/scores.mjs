// How far a transcript is from the truth. Both are lists of `{ start, end, text }`.

/** In lower case, without punctuation or accents. A hyphen parts words, and an apostrophe does not. */
function wordsOf(segments) {
  const text = segments.map((segment) => segment.text.toLowerCase().normalize('NFD')).join(' ');
  return text.replace(/['’\p{M}]/gu, '').match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The fewest substitutions, deletions and insertions that turn the true words into those found. */
export function wordErrors(found, truth) {
  const [ours, theirs] = [wordsOf(found), wordsOf(truth)];
  let row = Array.from({ length: ours.length + 1 }, (_, inserted) => ({ errors: inserted, deleted: 0, inserted }));
  for (const word of theirs) {
    const above = row;
    const deleting = (cell) => ({ ...cell, errors: cell.errors + 1, deleted: cell.deleted + 1 });
    row = [deleting(above[0])];
    for (const [at, other] of ours.entries()) {
      const kept = above[at].errors + Number(word !== other);
      if (kept <= 1 + Math.min(above[at + 1].errors, row[at].errors)) row.push({ ...above[at], errors: kept });
      else if (above[at + 1].errors <= row[at].errors) row.push(deleting(above[at + 1]));
      else row.push({ ...row[at], errors: row[at].errors + 1, inserted: row[at].inserted + 1 });
    }
  }
  return { words: theirs.length, ...row.at(-1) };
}

/** The share of the true starts and ends that have one of ours within `seconds`. */
export function edgesWithin(found, truth, seconds) {
  const hits = ['start', 'end'].flatMap((edge) =>
    truth.filter((wanted) => found.some((segment) => Math.abs(segment[edge] - wanted[edge]) <= seconds)),
  );
  return hits.length / (2 * truth.length);
}
