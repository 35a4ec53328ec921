import type { Tensor } from '../../runtime/launch.js';
import type { Operand } from '../program.js';

/** A thread keeps at most this many quads of one vector in registers. */
const MOST_QUADS = 32;

/**
 * Writes the WGSL for arrays of attention heads that are `width` wide, which are read four values, a quad, at a time.
 * A `head` counts heads from the start of its array.
 */
export class HeadVectors {
  /** The quads of a sum that one thread keeps. */
  readonly span: number;
  /** How many threads share a sum. A thread's own part is its `chunk`. */
  readonly chunks: number;
  private readonly quads: number;
  private readonly isAligned: boolean;

  constructor(readonly width: number) {
    this.quads = Math.ceil(width / 4);
    this.span = Math.min(this.quads, MOST_QUADS);
    this.chunks = Math.ceil(this.quads / this.span);
    this.isAligned = width % 4 === 0;
  }

  operand(memory: Tensor): Operand {
    return { memory, type: this.isAligned ? 'vec4f' : 'f32' };
  }

  /** Declares `${array}Quad(head, quad)`, which gives zeros past the head's end. */
  reader(array: string): string {
    const { width, quads } = this;
    const statements = this.isAligned
      ? `return ${array}[head * ${quads} + quad];`
      : `let at = head * ${width} + 4 * quad;
        let four = vec4f(${array}[at], ${array}[at + 1], ${array}[at + 2], ${array}[at + 3]);
        return select(vec4f(), four, 4 * quad + vec4u(0, 1, 2, 3) < vec4u(${width}));`;
    return `fn ${array}Quad(head: u32, quad: u32) -> vec4f { ${statements} }\n`;
  }

  /** Reads the thread's own head of an array into registers, if it fits, for {@link dot}. */
  hold(array: string, head: string): string {
    if (this.chunks > 1) return `let ${array}Head = ${head};`;
    return `var ${array}Held: array<vec4f, ${this.quads}>; ${this.each(`${array}Held[c] = ${array}Quad(${head}, c);`)}`;
  }

  /** Defines `result` as the product of the held head with another. */
  dot(result: string, held: string, array: string, head: string): string {
    const mine = this.chunks > 1 ? `${held}Quad(${held}Head, c)` : `${held}Held[c]`;
    return `
      var ${result}Parts = vec4f();
      for (var c = 0u; c < ${this.quads}; c++) { ${result}Parts = fma(${mine}, ${array}Quad(${head}, c), ${result}Parts); }
      let ${result} = (${result}Parts.x + ${result}Parts.y) + (${result}Parts.z + ${result}Parts.w);`;
  }

  /** Starts the thread's chunk of a sum at zero. */
  start(sum: string): string {
    return `var ${sum}: array<vec4f, ${this.span}>;`;
  }

  add(sum: string, factor: string, array: string, head: string): string {
    return this.each(`${sum}[c] += ${factor} * ${array}Quad(${head}, chunk * ${this.span} + c);`);
  }

  store(array: string, head: string, sum: string, factor: string): string {
    const { width, quads, span } = this;
    const write = this.isAligned
      ? `if (quad < ${quads}) { ${array}[${head} * ${quads} + quad] = four; }`
      : `for (var j = 0u; j < 4; j++) { if (4 * quad + j < ${width}) { ${array}[${head} * ${width} + 4 * quad + j] = four[j]; } }`;
    return this.each(`let quad = chunk * ${span} + c; let four = ${sum}[c] * ${factor}; ${write}`);
  }

  /** A loop over the quads `c` of a chunk. */
  each(statements: string): string {
    return `for (var c = 0u; c < ${this.span}; c++) { ${statements} }`;
  }
}
