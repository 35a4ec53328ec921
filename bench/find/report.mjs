// Asks a video its queries, and prints the figures.
import { auroc, evaluate, isVtgError } from '@vtg/metrics';

const percent = (share) => (100 * share).toFixed(1);

/** A query that the finder takes for another language than English counts as a miss. */
function noneIfRefused(error) {
  if (isVtgError(error, 'UNSUPPORTED')) return [];
  throw error;
}

const scoreOf = ({ moments }) => moments[0]?.score ?? 0;

/** The share of answers that reach their default threshold, in percent. */
export const answered = (answers) =>
  percent(answers.filter((one) => one.moments.length > 0 && scoreOf(one) >= one.minScore).length / answers.length);

/** Every query gets its moments whatever their scores, and the default threshold beside them. The video is disposed. */
export async function ask(finder, video, queries, top = 1) {
  const answers = [];
  const minScore = finder.minScore(video.duration);
  for (const { id, query } of queries)
    answers.push({ id, minScore, moments: await video.find(query, { top, minScore: 0 }).catch(noneIfRefused) });
  video.dispose();
  return answers;
}

/** The intervals come from a bootstrap over the truth's videos. */
export function printScores(label, truth, answers, protocol) {
  const { brief, intervals } = evaluate(truth, answers, { protocol });
  const figures = ['R1@0.5', 'R1@0.7', 'mAP'].map((name) => {
    const key = `MR-full-${name}`;
    return `${name} ${brief[key].toFixed(1)} [${intervals[key].map((end) => end.toFixed(1)).join(', ')}]`;
  });
  const refused = answers.filter(({ moments }) => moments.length === 0).length;
  console.log(`${label}, ${truth.length} queries, ${refused} refused: ${figures.join(', ')}`);
}

export function printRejection(label, present, absent) {
  const asCases = (answers, isPresent) => answers.map((one) => ({ present: isPresent, confidence: scoreOf(one) }));
  const area = auroc([...asCases(present, true), ...asCases(absent, false)]);
  console.log(
    `${label}: AUROC ${area.toFixed(3)}; answered when present ${answered(present)}%, when absent ${answered(absent)}%`,
  );
}

/** @param cosines - From the lowest. */
export function printCosines(label, cosines) {
  const [median, lowest] = [cosines[cosines.length >> 1], cosines[0]].map((value) => value.toFixed(4));
  console.log(`${label}, ${cosines.length} frames: median cosine ${median}, lowest ${lowest}`);
}
