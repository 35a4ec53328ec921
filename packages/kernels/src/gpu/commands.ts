import type { TfjsBackend } from './tfjs-internals.js';

/** Enough that a submission costs little, and few enough that the device works while the host records the next. */
export const DISPATCHES_PER_SUBMISSION = 64;

/** A binding starts at a multiple of this many bytes. */
export const ALIGNMENT = 256;

const CONSTANT_BYTES = 2 ** 20;

export const roundUp = (size: number, multiple: number): number => multiple * Math.ceil(size / multiple);

/**
 * The commands that have not been submitted yet, which are tfjs's and ours in one encoder. Their uniforms, masks and
 * indices go to the device in one write.
 */
export class Commands {
  /** The number of submissions so far. */
  submissions = 0;
  private readonly constants: GPUBuffer;
  private readonly staged = new Uint8Array(CONSTANT_BYTES);
  private stagedBytes = 0;

  constructor(private readonly backend: TfjsBackend) {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    this.constants = backend.device.createBuffer({ size: CONSTANT_BYTES, usage });
  }

  get isEmpty(): boolean {
    return !this.backend.commandEncoder;
  }

  /** Places host data where the next command can read it. It lasts until the next submission. */
  stage(arrays: readonly ArrayBufferView[]): Required<GPUBufferBinding>[] {
    const sizes = arrays.map(({ byteLength }) => Math.max(byteLength, 4));
    if (sizes.reduce((end, size) => end + size + ALIGNMENT, this.stagedBytes) > CONSTANT_BYTES) this.submit();
    return arrays.map(({ buffer, byteOffset, byteLength }, at) => {
      const offset = roundUp(this.stagedBytes, ALIGNMENT);
      this.staged.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
      this.stagedBytes = offset + sizes[at];
      return { buffer: this.constants, offset, size: sizes[at] };
    });
  }

  dispatch(pipeline: GPUComputePipeline, bindGroup: GPUBindGroup, across: number, down: number): void {
    const { backend } = this;
    backend.computePassEncoder ??= this.encoder().beginComputePass();
    backend.computePassEncoder.setPipeline(pipeline);
    backend.computePassEncoder.setBindGroup(0, bindGroup);
    backend.computePassEncoder.dispatchWorkgroups(across, down);
    if (++backend.dispatchCountInPass >= DISPATCHES_PER_SUBMISSION) this.submit();
  }

  copy({ buffer, offset, size }: Required<GPUBufferBinding>, destination: GPUBuffer, at: number): void {
    this.backend.endComputePassEncoder();
    this.encoder().copyBufferToBuffer(buffer, offset, destination, at, size);
  }

  submit(): void {
    const { backend, stagedBytes } = this;
    const encoder = backend.commandEncoder;
    this.stagedBytes = 0;
    if (!encoder) return;
    backend.endComputePassEncoder();
    // The queue keeps its order, so this write waits for the commands that read the last one.
    if (stagedBytes > 0) backend.device.queue.writeBuffer(this.constants, 0, this.staged, 0, stagedBytes);
    backend.device.queue.submit([encoder.finish()]);
    backend.commandEncoder = null;
    backend.dispatchCountInPass = 0;
    this.submissions++;
  }

  private encoder(): GPUCommandEncoder {
    this.backend.commandEncoder ??= this.backend.device.createCommandEncoder();
    return this.backend.commandEncoder;
  }
}
