/** The paper's 8 attention heads, or the most below that which split `dim` evenly. */
export const defaultHeads = (dim: number): number => [8, 4, 2].find((heads) => dim % heads === 0) ?? 1;
