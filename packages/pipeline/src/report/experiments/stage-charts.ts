import { FIGURES, GRADIENT_NORM, LOSS, LOSSES, RATE, type StageHistory } from '@vtg/core/internal';
import type { Chart, Line, Point } from './chart.js';
import { stageOf } from './experiment.js';
import { isBlind, type Series } from './twins.js';

type Curves = Map<string, Point[]>;
type Numbers = Readonly<Record<string, number>>;

/** Turns the numbers at each x into a curve for each name. */
function byName(rows: readonly (readonly [x: number, values: Numbers])[]): Curves {
  const curves: Curves = new Map();
  for (const [x, values] of rows) {
    for (const [name, y] of Object.entries(values)) {
      if (!curves.has(name)) curves.set(name, []);
      curves.get(name)?.push([x, y]);
    }
  }
  return curves;
}

const prefixed = (prefix: string, values: Numbers = {}): Numbers =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, value]));

/** Each update's numbers. Without the run's state, there are only the log's means of each epoch. */
function updateCurves({ curves = {}, log }: StageHistory): Curves {
  const recorded = Object.entries(curves).map(
    ([name, values]) => [name, Array.from(values, (y, at): Point => [at + 1, y])] as const,
  );
  if (recorded.length > 0) return new Map(recorded);
  return byName(
    log.map(({ step, rate, losses, figures }) => {
      const total = Object.values(losses).reduce((sum, loss) => sum + loss, 0);
      return [step, { [LOSS]: total, [RATE]: rate, ...prefixed(LOSSES, losses), ...prefixed(FIGURES, figures) }];
    }),
  );
}

const validationCurves = ({ log, settings }: StageHistory): Curves =>
  byName(log.map(({ epoch, validation = {} }) => [epoch - settings.leadIn, validation]));

/** The number of the epoch whose weights are kept, as training prints it. */
export const keptEpoch = ({ kept, settings }: StageHistory): number | undefined => kept && kept.epoch - settings.leadIn;

/** For each name of a curve, the line of every run that has it. */
function linesOf(
  all: readonly Series[],
  number: number | undefined,
  curvesOf: (stage: StageHistory) => Curves,
  markOf?: (stage: StageHistory) => number | undefined,
): Map<string, Line[]> {
  const lines = new Map<string, Line[]>();
  for (const { experiment, series } of all) {
    for (const run of experiment.runs) {
      const stage = stageOf(run, number);
      if (!stage) continue;
      const look = { series, isBlind: isBlind(experiment), label: run.folder, marked: markOf?.(stage) };
      for (const [name, curve] of curvesOf(stage)) {
        const points = curve.filter(([, y]) => Number.isFinite(y));
        if (points.length > 0) lines.set(name, [...(lines.get(name) ?? []), { ...look, points }]);
      }
    }
  }
  return lines;
}

/** A chart for each validation score of a stage. Without a number, it is the stage on queries. */
export function validationCharts(all: readonly Series[], number?: number): Chart[] {
  return [...linesOf(all, number, validationCurves, keptEpoch)].map(([title, lines]) => ({
    title,
    unit: 'epoch',
    lines,
  }));
}

/** A chart for each loss and figure of a stage, its learning rate and its gradient norm. */
export function trainingCharts(all: readonly Series[], number?: number): Chart[] {
  const lines = linesOf(all, number, updateCurves);
  const titled = (prefix: string, label: string): string[][] =>
    [...lines.keys()]
      .filter((name) => name.startsWith(prefix))
      .map((name) => [name, label + name.slice(prefix.length)]);
  const titles = [
    [LOSS, 'Total loss'],
    ...titled(LOSSES, 'Loss: '),
    ...titled(FIGURES, 'Figure: '),
    [RATE, 'Learning rate'],
    [GRADIENT_NORM, 'Gradient norm'],
  ];
  return titles
    .filter(([name]) => lines.has(name))
    .map(([name, title]) => ({ title, unit: 'update', lines: lines.get(name) ?? [], prefersLogarithm: name !== RATE }));
}
