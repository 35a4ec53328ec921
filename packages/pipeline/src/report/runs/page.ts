export const GENERATOR = 'x'; export const runsPage = (_: unknown): string => '';
