import { differencesOf, type Experiment, initsOf, type LocatedRun } from './experiment.js';

/** An experiment and its video-blind twin, if it has one. A blind experiment that is nobody's twin stands alone. */
export interface Pair {
  readonly experiment: Experiment;
  readonly twin?: Experiment;
}

export const isBlind = ({ runs: [{ card }] }: Experiment): boolean => card.preprocessing.videoBlind;

/** It is the same for two runs only if they trained on the same queries, and held out the same. */
export const splitDigest = ({ digests }: LocatedRun): string | undefined => digests.annotations ?? digests.sample;

/** Seeds may hold out different videos, so one seed in common is enough. */
const shareQueries = (a: Experiment, b: Experiment): boolean =>
  a.runs.some((run) => b.runs.map(splitDigest).includes(splitDigest(run)));

const isTwin = (experiment: Experiment, other: Experiment): boolean =>
  !isBlind(experiment) &&
  isBlind(other) &&
  experiment.runs[0].card.kind === other.runs[0].card.kind &&
  shareQueries(experiment, other);

/** What sets a twin apart from its experiment, other than that it is blind. */
export function twinDifferences(experiment: Experiment, twin: Experiment): string[] {
  const sharesInit = initsOf(experiment).some((init) => initsOf(twin).includes(init));
  return [
    ...differencesOf([experiment.runs[0], twin.runs[0]]).filter((key) => key !== 'data.videoBlind'),
    ...(sharesInit ? [] : ['--init']),
  ];
}

export const isExactTwin = (experiment: Experiment, other: Experiment): boolean =>
  isTwin(experiment, other) && twinDifferences(experiment, other).length === 0;

/** Gives each experiment the twin that differs least from it. Several may share one. */
export function pairWithTwins(experiments: readonly Experiment[]): Pair[] {
  const pairs = experiments.map((experiment): Pair => {
    const distance = (twin: Experiment): number => twinDifferences(experiment, twin).length;
    const [twin] = experiments.filter((other) => isTwin(experiment, other)).sort((a, b) => distance(a) - distance(b));
    return { experiment, twin };
  });
  return pairs.filter(({ experiment }) => !pairs.some(({ twin }) => twin === experiment));
}

/** An experiment, and the number of its colour. A twin has that of its first experiment. */
export interface Series {
  readonly experiment: Experiment;
  readonly series: number;
}

/** Each experiment of the pairs once, in the order of the page. */
export function seriesOf(pairs: readonly Pair[]): Series[] {
  const all = pairs.flatMap(({ experiment, twin }, series) => [
    { experiment, series },
    ...(twin ? [{ experiment: twin, series }] : []),
  ]);
  return all.filter(({ experiment }, at) => all.findIndex((other) => other.experiment === experiment) === at);
}
