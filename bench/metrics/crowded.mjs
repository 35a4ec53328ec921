// Generated truth and predictions in which many records share one video or one ID.
import seedrandom from 'seedrandom';

const QUERIES = 3000;
const POOL_SIZE = 8;
const CURVE_STEPS = 16;

/** Queries with spans of 2 to 30 s. `recordsOf` adds fields to the annotation and to the prediction of each. */
function generate(size, duration, recordsOf) {
  const random = seedrandom.alea('crowded');
  const span = () => {
    const start = random() * (duration - 30);
    return { start, end: start + 2 + 28 * random() };
  };
  const pairs = Array.from({ length: size * QUERIES }, (_, id) => {
    const { both, predicted } = recordsOf(id, span, random);
    return [
      { id, video: 'video', query: `query ${id}`, duration, spans: [span()], origin: 'generated', ...both },
      { id, moments: [{ ...span(), score: 1 }], origin: 'generated', ...both, ...predicted },
    ];
  });
  return [pairs.map(([annotation]) => annotation), pairs.map(([, prediction]) => prediction)];
}

const withPool = (_, span) => ({ predicted: { pool: Array.from({ length: POOL_SIZE }, span), cited: 0 } });
const withCurve = (_, __, random) => ({
  predicted: { centerScores: Array.from({ length: CURVE_STEPS }, () => random()) },
});

export const CROWDED = {
  pools: { label: '3,000 pools on one video of an hour', inputAt: (size) => generate(size, 3600, withPool) },
  overlapping: { label: 'The same on a video of a minute', inputAt: (size) => generate(size, 60, withPool) },
  curves: { label: '3,000 centre curves on one video', inputAt: (size) => generate(size, 3600, withCurve) },
  ids: {
    label: 'One qid on 3,000 videos',
    inputAt: (size) => generate(size, 60, (id) => ({ both: { id: 0, video: `video ${id}` } })),
  },
};
