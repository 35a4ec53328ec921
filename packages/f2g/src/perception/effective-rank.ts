import type { Vectors } from '@vtg/core';
import { covariance, EigenvalueDecomposition, Matrix } from 'ml-matrix';

/**
 * How many directions vectors really use (Roy and Vetterli, 2007): `exp` of the entropy of their singular values, after
 * centring. It is their width if they are isotropic, 1 if they lie on a line, and 0 if they are all equal.
 */
export function effectiveRank({ values, steps, dim }: Vectors): number {
  if (steps < 2) return 0;
  const spread = covariance(Matrix.from1DArray(steps, dim, values));
  const variances = new EigenvalueDecomposition(spread, { assumeSymmetric: true }).realEigenvalues;
  const sizes = variances.filter((variance) => variance > 0).map(Math.sqrt);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return total > 0 ? Math.exp(sizes.reduce((sum, size) => sum - (size / total) * Math.log(size / total), 0)) : 0;
}
