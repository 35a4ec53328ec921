/** How far past a cut its word is followed. WordPiece makes one token of any word of over 100 characters. */
const WORD_LENGTH = 104;

type Fits = (beginning: string) => boolean;

/** Grows a beginning until it does not fit, and then bisects. */
function search(text: string, fits: Fits, guess: number): string {
  const cut = (length: number): string => text.slice(0, length - Number((text.codePointAt(length - 1) ?? 0) > 0xffff));
  let [good, stride] = [0, guess];
  while (good < text.length) {
    let bad = Math.min(good + stride, text.length);
    if (fits(cut(bad))) {
      [good, stride] = [bad, stride * 4];
      continue;
    }
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (fits(cut(middle))) good = middle;
      else bad = middle;
    }
    // A part of a word can take more tokens than a longer part.
    let further = bad + text.slice(bad, bad + WORD_LENGTH).search(/\s|$/);
    while (further > bad && !fits(cut(further))) further--;
    if (further === bad) break;
    [good, stride] = [further, 1];
  }
  return cut(good);
}

/**
 * The longest beginning of `text` that `fits`. It tries short ones first, so the cost grows with the answer's length
 * and not with the text's. A surrogate pair is never split.
 *
 * @param guess - The length to try first.
 */
export function longestBeginning(text: string, fits: Fits, guess: number): string {
  // A huge word or gap may be one token or none. The search would read it at every step, so it is first shortened.
  const most = Math.max(guess, WORD_LENGTH);
  const shorten = (start: string): string => start.replace(/\s+|\S+/g, (run) => run.slice(0, most));
  const found = search(text, (start) => fits(shorten(start)), guess);
  return shorten(found) === found || fits(found) ? found : search(found, fits, guess);
}
