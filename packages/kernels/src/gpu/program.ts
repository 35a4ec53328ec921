import type { Tensor } from '../runtime/launch.js';

/** Memory on the device: a tensor, or a part of a buffer. */
export type Memory = Tensor | Required<GPUBufferBinding>;

/** An array that a shader sees. Memory is `f32` unless it is given a WGSL `type`, and host data is `u32`. */
export type Operand = Memory | { readonly memory: Memory; readonly type: string } | Uint32Array;

/** Named arrays. One that is `undefined` is not declared. */
export type Operands = Readonly<Record<string, Operand | undefined>>;

/** One dispatch of a WGSL shader. Programs with the same text share a pipeline, so sizes belong in `sizes`. */
export interface Program {
  /** Labels the shader in the device's errors. */
  readonly name: string;
  readonly outputs: Operands;
  readonly inputs: Operands;
  /** The `u32` fields of the uniform `p`. */
  readonly sizes?: Readonly<Record<string, number>>;
  /** Its `f32` fields. */
  readonly floats?: Readonly<Record<string, number>>;
  /** How many times the body runs, numbered by `i`. With `lanes`, how many workgroups run it. */
  readonly count: number;
  /** The size of a workgroup whose threads cooperate. The body then sees `group` and `lane`. */
  readonly lanes?: number;
  /** Functions and shared memory. */
  readonly declarations?: string;
  readonly body: string;
}

/** A dispatch has at most 65,535 workgroups along an axis, so they are laid out in rows. */
export const GROUPS_ACROSS = 32_768;

/** The size of a workgroup whose threads do not cooperate. */
export const DEFAULT_LANES = 64;

const typeOf = (operand: Operand): string =>
  operand instanceof Uint32Array ? 'u32' : 'type' in operand ? operand.type : 'f32';

/** The whole text of a shader. Binding 0 is `p`, and the outputs and inputs follow in order. */
export function sourceOf({ outputs, inputs, sizes, floats, lanes, declarations = '', body }: Program): string {
  let text = 'struct Numbers { count: u32';
  for (const name in sizes) text += `, ${name}: u32`;
  for (const name in floats) text += `, ${name}: f32`;
  text += ' }\n@group(0) @binding(0) var<uniform> p: Numbers;\n';
  let binding = 1;
  for (const operands of [outputs, inputs]) {
    const access = operands === outputs ? 'read_write' : 'read';
    for (const name in operands) {
      const operand = operands[name];
      if (operand)
        text += `@group(0) @binding(${binding++}) var<storage, ${access}> ${name}: array<${typeOf(operand)}>;\n`;
    }
  }
  return `${text}${declarations}
@compute @workgroup_size(${lanes ?? DEFAULT_LANES})
fn main(@builtin(workgroup_id) cell: vec3u, @builtin(local_invocation_index) lane: u32) {
  let group = cell.y * ${GROUPS_ACROSS} + cell.x;
  ${lanes ? 'if (group >= p.count) { return; }' : `let i = group * ${DEFAULT_LANES} + lane; if (i >= p.count) { return; }`}
  ${body}
}`;
}

/** The bytes of `p`. */
export function numbersOf({ count, sizes = {}, floats = {} }: Program): Uint32Array {
  const [whole, fractional] = [Object.values(sizes), Object.values(floats)];
  const words = new Uint32Array(1 + whole.length + fractional.length);
  words[0] = count;
  words.set(whole, 1);
  new Float32Array(words.buffer).set(fractional, 1 + whole.length);
  return words;
}
