// Asks a video its queries, and prints the figures.
import { auroc, evaluate } from '@vtg/metrics';

const percent = (share) => (100 * share).toFixed(1);

/** Every query gets its moments whatever their scores, and the default threshold beside them. The video is disposed. */
export async function ask(finder, video, queries, top = 1) {
  const answers = [];
  const minScore = finder.minScore(video.duration);
  for (const { id, query } of queries)
    answers.push({ id, minScore, moments: await video.find(query, { top, minScore: 0 }) });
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
  console.log(`${label}, ${truth.length} queries: ${figures.join(', ')}`);
}

export function printRejection(label, present, absent) {
  const asCases = (answers, isPresent) =>
    answers.map(({ moments }) => ({ present: isPresent, confidence: moments[0].score }));
  const area = auroc([...asCases(present, true), ...asCases(absent, false)]);
  const answered = (answers) =>
    percent(answers.filter(({ moments, minScore }) => moments[0].score >= minScore).length / answers.length);
  console.log(
    `${label}: AUROC ${area.toFixed(3)}; answered when present ${answered(present)}%, when absent ${answered(absent)}%`,
  );
}
