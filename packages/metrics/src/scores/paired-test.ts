import seedrandom from 'seedrandom';
import { type BootstrapOptions, type Interval, intervalOf, type Statistic } from './bootstrap.js';
import { mean } from './score.js';

/** One run's figure, and its value on each resample of the videos. */
export interface Resampled {
  statistic: Statistic;
  draws: readonly number[];
}

/** How much a system beats another by. */
export interface Difference {
  value: number;
  /** Left out, like `p`, where nothing was resampled. */
  interval?: Interval;
  /** Two-sided, and not corrected for the number of figures or systems. */
  p?: number;
}

/** For each resample of the videos, the mean over a resample of the runs: so the noise of seeds counts too. */
export function drawsOverRuns(runs: readonly Resampled[], seed: string): number[] {
  const random = seedrandom.alea(seed);
  return runs[0].draws.map((_, round) => mean(runs.map(() => runs[Math.floor(random() * runs.length)].draws[round])));
}

/** The number of videos on which two systems differ; for a figure that is no mean, all of them. */
function videosThatDiffer(a: readonly Resampled[], b: readonly Resampled[], videos: number): number {
  const sumOn = (runs: readonly Resampled[], video: number) =>
    mean(runs.map(({ statistic }) => ('sums' in statistic ? statistic.sums[video] : Number.NaN)));
  return Array.from({ length: videos }).filter((_, video) => sumOn(a, video) !== sumOn(b, video)).length;
}

/** The paired bootstrap of `system` less `reference`. Every run was resampled with the same videos and options. */
export function pairedTest(
  system: readonly Resampled[],
  reference: readonly Resampled[],
  videos: number,
  { level, seed }: Required<BootstrapOptions>,
): Difference {
  const meanOf = (runs: readonly Resampled[]) => mean(runs.map(({ statistic }) => statistic.value));
  const value = meanOf(system) - meanOf(reference);
  const base = drawsOverRuns(reference, `reference ${seed}`);
  const differences = drawsOverRuns(system, `system ${seed}`)
    .map((draw, round) => draw - base[round])
    .filter(Number.isFinite);
  const interval = intervalOf(differences, level);
  if (!interval) return { value };

  const tail = Math.min(...[1, -1].map((sign) => differences.filter((draw) => sign * draw <= 0).length));
  const bootstrapped = (2 * (tail + 1)) / (differences.length + 1);
  // The bootstrap is too sure of few videos. k wins out of k happen by chance, either way, once in 2^(k-1).
  const least = 2 ** (1 - videosThatDiffer(system, reference, videos));
  return { value, interval, p: Math.min(1, Math.max(bootstrapped, least)) };
}
