import type { StepSpan } from '@vtg/core';

/** Where packed tokens stand, and which tokens attend to them. */
export interface Branches {
  /** Each token's place in its own sequence. */
  readonly depths: number[];
  /** For each token, the tokens that attend to it: itself and its descendants, which follow it in one run. */
  readonly attentionMask: StepSpan[];
}

/** @param parents - For each token the one before it in its sequence, or -1. They must come depth first. */
export function branchesOf(parents: readonly number[]): Branches {
  const attentionMask = parents.map((_, first) => ({ first, last: parents.length - 1 }));
  const path: number[] = [];
  const depths = parents.map((parent, token) => {
    while (path.length > 0 && path.at(-1) !== parent) attentionMask[path.pop() as number].last = token - 1;
    if (parent !== (path.at(-1) ?? -1)) {
      throw new RangeError(
        `Llama: the parent of token ${token} must be -1, the token before it, or an ancestor of that one, but is ${parent}.`,
      );
    }
    return path.push(token) - 1;
  });
  return { depths, attentionMask };
}
