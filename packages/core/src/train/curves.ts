import type { TrainerState, UpdateRecord } from './contracts.js';

type Curves = NonNullable<TrainerState['curves']>;

/** The names of the curves that every run has. */
export const [SECONDS, LOSS, RATE, GRADIENT_NORM] = ['seconds', 'update/loss', 'update/rate', 'update/gradient-norm'];

/** What the names of a model's own curves start with. */
export const [LOSSES, FIGURES] = ['losses/', 'figures/'];

const prefixed = (prefix: string, named: Readonly<Record<string, number>>): [string, number][] =>
  Object.entries(named).map(([name, value]) => [prefix + name, value]);

/** Collects the numbers of each update of a run. */
export class CurveRecorder {
  /** An update that lacks a value is a hole. */
  private readonly curves: Map<string, number[]>;

  /** @param earlier - Those of the state that the run goes on from. */
  constructor(earlier: Curves = {}) {
    this.curves = new Map(Object.entries(earlier).map(([name, values]) => [name, [...values]]));
  }

  /** @param step - Counted from 0. */
  add(step: number, seconds: number, { loss, rate, gradientNorm, losses, figures }: UpdateRecord): void {
    const fixed = Object.entries({ [SECONDS]: seconds, [LOSS]: loss, [RATE]: rate, [GRADIENT_NORM]: gradientNorm });
    for (const [name, value] of [...fixed, ...prefixed(LOSSES, losses), ...prefixed(FIGURES, figures)]) {
      const curve = this.curves.get(name) ?? [];
      // Rounded as a state stores it, so that a resumed run has the same means.
      curve[step] = Math.fround(value);
      this.curves.set(name, curve);
    }
  }

  /** The mean of each figure over the updates from `first` up to `end` that have it. `undefined` if there is none. */
  meanFigures(first: number, end: number): Record<string, number> | undefined {
    const means = [...this.curves].flatMap(([name, curve]) => {
      const values = name.startsWith(FIGURES) ? curve.slice(first, end).filter(Number.isFinite) : [];
      const sum = values.reduce((total, value) => total + value, 0);
      return values.length > 0 ? [[name.slice(FIGURES.length), sum / values.length] as const] : [];
    });
    return means.length > 0 ? Object.fromEntries(means) : undefined;
  }

  /** A copy of the first `steps` updates. */
  upTo(steps: number): Curves {
    const packed = (curve: number[]): Float32Array =>
      new Float32Array(steps).map((_, step) => curve[step] ?? Number.NaN);
    return Object.fromEntries([...this.curves].map(([name, curve]) => [name, packed(curve)]));
  }
}
