export type Experiment = any; export type LocatedRun = any; export const unfinishedParts = (_: unknown): string[] => [];
