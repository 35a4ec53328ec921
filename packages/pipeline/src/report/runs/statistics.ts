export const digitsFor = (..._: unknown[]): number => 1;
export const meanAndDeviation = (values: readonly number[]) => ({ mean: values.reduce((a, b) => a + b, 0) / values.length, deviation: 0 });
