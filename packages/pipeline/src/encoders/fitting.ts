/** How far past a cut its word is followed. WordPiece makes one token of any word of over 100 characters. */
const WORD_LENGTH = 104;

/**
 * The longest beginning of `text` that `fits`. It tries short ones first, so the cost grows with the answer's length
 * and not with the text's. A surrogate pair is never split.
 *
 * @param guess - The length to try first.
 */
export function longestBeginning(text: string, fits: (beginning: string) => boolean, guess: number): string {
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
