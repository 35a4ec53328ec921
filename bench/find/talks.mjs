// Compares ways to group a transcript's sentences, on talks that no reported figure comes from.
import { readFileSync } from 'node:fs';
import { iou } from '@vtg/metrics';

const CHARACTERS_A_SECOND = 15;
const GAP = 0.3;

/** The transcriber splits a sentence of over 12 s at a comma. */
function splitLong(sentence) {
  const distance = (place) => Math.abs(place - sentence.length / 2);
  const [comma] = [...sentence.matchAll(/, /g)].map(({ index }) => index + 1).sort((a, b) => distance(a) - distance(b));
  if (sentence.length <= 12 * CHARACTERS_A_SECOND || !comma) return [sentence];
  return [sentence.slice(0, comma), sentence.slice(comma + 1)].flatMap(splitLong);
}

/** A talk's cues, timed by their lengths, and its queries. */
function readTalk(name) {
  const [cues, queries] = [[], []];
  const lines = readFileSync(new URL(`talks/${name}.txt`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  let now = 0;
  for (const [at, line] of lines.entries()) {
    if (line.startsWith('!')) queries.push({ query: line.slice(2) });
    if (/^[!?]/.test(line)) continue;
    const start = now;
    for (const text of line.split(/(?<=[.?!]) /).flatMap(splitLong)) {
      cues.push({ start: now, end: now + text.length / CHARACTERS_A_SECOND, text });
      now = cues.at(-1).end + GAP;
    }
    if (lines[at - 1]?.startsWith('?'))
      queries.push({ query: lines[at - 1].slice(2), span: { start, end: now - GAP } });
  }
  return { cues, queries };
}

const runsOf = (cues, length) =>
  cues.slice(length - 1).map(({ end }, at) => {
    const texts = cues.slice(at, at + length).map(({ text }) => text);
    return { start: cues[at].start, end, text: texts.join(' ') };
  });

/** @param minScore - The threshold, which is that of a talk of a quarter of an hour. */
export async function compareGroupings(finder, minScore = finder.minScore(978)) {
  const talks = ['bees', 'bridges', 'meeting'].map(readTalk);
  for (const lengths of [[1], [2], [3], [1, 2], [1, 2, 3]]) {
    const counts = { present: 0, 'found at 0.3': 0, 'at 0.5': 0, absent: 0, answered: 0 };
    for (const { cues, queries } of talks) {
      const video = await finder.index({ cues: lengths.flatMap((length) => runsOf(cues, length)) });
      for (const { query, span } of queries) {
        const [best] = await video.find(query, { top: 1, minScore });
        const overlap = best && span ? iou(best, span) : 0;
        counts[span ? 'present' : 'absent']++;
        counts['found at 0.3'] += overlap >= 0.3;
        counts['at 0.5'] += overlap >= 0.5;
        counts.answered += Boolean(best && !span);
      }
    }
    console.log(`Runs of ${lengths.join(' and ')} sentences: ${JSON.stringify(counts)}`);
  }
}
