import { Curve } from '../curve.js';

const STAGES = [
  ['Foresee', 'Predicts a whole video from parts of it, with no labels.'],
  ['Propose', 'Builds a pool of a video’s events, with no query.'],
  ['Cite and measure', 'Picks one event for a query, then finds its edges.'],
];

/** The loss of each update so far, and how many updates there will be. */
export interface Losses {
  readonly values: readonly number[];
  readonly steps: number;
}

export function LossCharts({ stages }: { stages: readonly Losses[] }) {
  return (
    <ol class="stages">
      {STAGES.map(([name, job], at) => {
        const { values, steps } = stages[at] ?? { values: [], steps: 1 };
        return (
          <li key={name}>
            <h3>
              {at + 1}. {name}
            </h3>
            <p class="note">{job}</p>
            <Curve values={values} slots={steps} top={Math.max(...values)} />
            <p class="note loss">
              {values.length > 0
                ? `Loss ${values[0].toFixed(2)} → ${values.at(-1)?.toFixed(2)}, step ${values.length} of ${steps}`
                : 'Waiting'}
            </p>
          </li>
        );
      })}
    </ol>
  );
}
