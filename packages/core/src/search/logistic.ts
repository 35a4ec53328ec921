import { toChance } from './calibration.js';
import { meanOf } from './curve.js';

const MOST_STEPS = 100;
const TOLERANCE = 1e-9;

/** One case of a regression whose log-odds are `slope · value + intercept + offset`. */
export interface LogisticCase {
  readonly value: number;
  readonly offset: number;
  readonly positive: boolean;
}

export interface LogisticFit {
  readonly slope: number;
  readonly intercept: number;
  /** The weighted cross-entropy that is left. */
  readonly loss: number;
}

const softplus = (x: number): number => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

/**
 * Platt scaling by Newton's method, with the same weight for both classes. The targets are `(n + 1) / (n + 2)` and
 * `1 / (n + 2)`, which keeps the slope finite when the classes do not overlap. Values that are all equal give a slope of 0.
 */
export function fitLogistic(cases: readonly LogisticCase[]): LogisticFit {
  const positives = cases.filter(({ positive }) => positive).length;
  const centre = meanOf(cases.map(({ value }) => value));
  const points = cases.map(({ value, offset, positive }) => {
    const count = positive ? positives : cases.length - positives;
    return { x: value - centre, offset, weight: 1 / count, target: (positive ? count + 1 : 1) / (count + 2) };
  });
  if (points.every(({ x }) => Math.abs(x) < TOLERANCE)) return { slope: 0, intercept: 0, loss: Infinity };

  // From even odds, where the curvature is highest, Newton's steps fall short of the optimum and so do not diverge.
  let [slope, intercept] = [0, -meanOf(points.map(({ offset }) => offset))];
  for (let step = 0; step < MOST_STEPS; step++) {
    let [gradSlope, gradIntercept, hessSlope, hessMixed, hessIntercept] = [0, 0, 0, 0, 0];
    for (const { x, offset, weight, target } of points) {
      const chance = toChance(slope * x + intercept + offset);
      const [error, curvature] = [weight * (target - chance), weight * chance * (1 - chance)];
      gradSlope += error * x;
      gradIntercept += error;
      hessSlope += curvature * x * x;
      hessMixed += curvature * x;
      hessIntercept += curvature;
    }
    const determinant = hessSlope * hessIntercept - hessMixed ** 2;
    const slopeChange = (hessIntercept * gradSlope - hessMixed * gradIntercept) / determinant;
    const interceptChange = (hessSlope * gradIntercept - hessMixed * gradSlope) / determinant;
    slope += slopeChange;
    intercept += interceptChange;
    if (Math.abs(slopeChange) + Math.abs(interceptChange) < TOLERANCE) break;
  }
  const loss = points.reduce((sum, { x, offset, weight, target }) => {
    const logOdds = slope * x + intercept + offset;
    return sum + weight * (softplus(logOdds) - target * logOdds);
  }, 0);
  return { slope, intercept: intercept - slope * centre, loss };
}
