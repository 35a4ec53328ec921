import type { FusedKernels } from '@vtg/core/internal';
import type { Fused } from '../fused/definition.js';
import { sizeOf, type Tensor } from '../runtime/launch.js';
import { ALIGNMENT } from './commands.js';
import {
  DEFAULT_LANES,
  GROUPS_ACROSS,
  type Memory,
  numbersOf,
  type Operand,
  type Program,
  sourceOf,
} from './program.js';
import type { Runtime } from './runtime.js';

/** One of core's fused ops in WGSL. */
export type GpuFused<Name extends keyof FusedKernels> = Fused<Name, GpuLauncher>;

/** Longer host data gets a buffer of its own, and does not travel with the uniforms. */
const MOST_STAGED_BYTES = 2 ** 16;

interface Compiled {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
}

const present = (operands: Program['inputs']): Operand[] => Object.values(operands).filter((one) => one !== undefined);

/** Allocates tensors on the device, and records the shaders that fill them. */
export class GpuLauncher {
  private readonly compiled = new Map<string, Compiled>();
  private made: Tensor[] = [];
  private borrowed: GPUBuffer[] = [];

  constructor(readonly runtime: Runtime) {}

  /** Runs one tfjs kernel, and then frees what it allocated but did not return, also after a throw. */
  scope(compute: () => Tensor | Tensor[]): Tensor | Tensor[] {
    const { backend, pool } = this.runtime;
    let result: Tensor | Tensor[] = [];
    try {
      result = compute();
      return result;
    } finally {
      const returned = new Set(Array.isArray(result) ? result : [result]);
      for (const tensor of this.made.splice(0)) if (!returned.has(tensor)) backend.disposeData(tensor.dataId);
      for (const buffer of this.borrowed.splice(0)) pool.releaseBuffer(buffer);
    }
  }

  /** A tensor whose values are not set. */
  allocate(shape: number[]): Tensor {
    // No shader runs for an empty tensor, and tfjs cannot read one that has neither a buffer nor values.
    const values = sizeOf(shape) === 0 ? new Float32Array() : undefined;
    const tensor = this.runtime.backend.makeTensorInfo(shape, 'float32', values);
    this.made.push(tensor);
    return tensor;
  }

  /** Another tensor on the same memory. */
  alias({ dataId, dtype, shape }: Tensor): Tensor {
    const tensor = { dataId, dtype, shape };
    this.runtime.backend.incRef(dataId);
    this.made.push(tensor);
    return tensor;
  }

  /** A tensor that lies within `whole` from element `start` on, which must suit `ALIGNMENT`. It keeps the buffer alive. */
  view(whole: Tensor, start: number, shape: number[]): Tensor {
    const { runtime } = this;
    const { buffer } = runtime.place(whole.dataId);
    const tensor = this.allocate(shape);
    runtime.pool.retain(buffer);
    Object.assign(runtime.backend.tensorMap.get(tensor.dataId), { resource: buffer, offset: 4 * start });
    return tensor;
  }

  /** Host data on the device, until the kernel ends. */
  borrow(values: ArrayBufferView): Memory {
    const buffer = this.runtime.upload(values);
    this.borrowed.push(buffer);
    return { buffer, offset: 0, size: values.byteLength };
  }

  run(program: Program): void {
    const { commands, backend } = this.runtime;
    const groups = program.lanes ? program.count : Math.ceil(program.count / DEFAULT_LANES);
    if (groups === 0) return;
    const outputs = present(program.outputs);
    const operands = [numbersOf(program), ...outputs, ...present(program.inputs)].map((one) => this.resolve(one));
    const { pipeline, layout } = this.compile(program, outputs.length, operands.length);
    // Staging comes last, since an allocation may submit, and that would forget what was staged.
    const staged = commands.stage(operands.filter((one) => one instanceof Uint32Array));
    const entries = operands.map((one, binding) => ({
      binding,
      resource: one instanceof Uint32Array ? (staged.shift() as GPUBufferBinding) : one,
    }));
    const bindGroup = backend.device.createBindGroup({ layout, entries });
    commands.dispatch(pipeline, bindGroup, Math.min(groups, GROUPS_ACROSS), Math.ceil(groups / GROUPS_ACROSS));
  }

  /** Where an operand lies, or else the host data to stage. */
  private resolve(operand: Operand): GPUBufferBinding | Uint32Array {
    if (operand instanceof Uint32Array)
      return operand.byteLength <= MOST_STAGED_BYTES ? operand : this.resolve(this.borrow(operand));
    const memory = 'memory' in operand ? operand.memory : operand;
    const place = 'dataId' in memory ? this.runtime.place(memory.dataId) : memory;
    // A binding cannot be empty.
    return place.size > 0 ? place : { ...place, size: ALIGNMENT };
  }

  private compile(program: Program, outputs: number, bindings: number): Compiled {
    const code = sourceOf(program);
    const known = this.compiled.get(code);
    if (known) return known;
    const { device } = this.runtime.backend;
    const label = program.name;
    const layout = device.createBindGroupLayout({
      entries: Array.from(
        { length: bindings },
        (_, binding): GPUBindGroupLayoutEntry => ({
          binding,
          visibility: GPUShaderStage.COMPUTE,
          buffer: { type: binding === 0 ? 'uniform' : binding <= outputs ? 'storage' : 'read-only-storage' },
        }),
      ),
    });
    const pipeline = device.createComputePipeline({
      label,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ label, code }), entryPoint: 'main' },
    });
    this.compiled.set(code, { pipeline, layout });
    return { pipeline, layout };
  }
}
