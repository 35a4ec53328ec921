export const isBlind = (_: any) => false; export const isExactTwin = (_: any, __: any) => false; export const pairWithTwins = (x: any) => x;
