import { VtgError } from '@vtg/metrics';

/** The last is popped first. A failed allocation makes later commands invalid, so it is the cause to report. */
const ERROR_KINDS = ['validation', 'internal', 'out-of-memory'] as const;

/** How long a failed read waits to hear whether the device was lost. */
const NEWS_OF_LOSS_MS = 200;

/** Marks the errors that the CPU would not have met, across copies of this package. */
const MARK = Symbol.for('vtg.WebGpuFault');

export const webGpuFault = (code: 'SETUP' | 'TOO_LARGE', message: string): VtgError =>
  Object.defineProperty(new VtgError(code, message), MARK, { value: true });

/** The fault of a WebGPU device among an error and its causes, if there is one. The same work may then succeed on the CPU. */
export function findWebGpuFault(error: unknown): VtgError | undefined {
  if (!(error instanceof Error)) return undefined;
  return MARK in error ? (error as Error as VtgError) : findWebGpuFault(error.cause);
}

/** A device reports its faults only later, and drops the work that they touch. After the first, no result is trusted. */
export class Faults {
  first?: VtgError;
  private readonly lost: Promise<void>;
  private checked: Promise<unknown> = Promise.resolve();

  constructor(private readonly device: GPUDevice) {
    this.lost = device.lost.then(({ reason, message }) =>
      this.note('SETUP', `it was lost (${message.trim() || reason}).`),
    );
    this.watch();
  }

  /** Notes any fault of what has been submitted so far. */
  async check(): Promise<void> {
    // Some browsers reject these once the device is lost, which `lost` reports.
    const popped = ERROR_KINDS.map(() => this.device.popErrorScope().catch(() => null));
    this.watch();
    this.checked = Promise.all([Promise.all(popped), this.checked]).then(([errors]) => {
      const error = errors.find(Boolean);
      if (error) this.note(error instanceof GPUOutOfMemoryError ? 'TOO_LARGE' : 'SETUP', error.message);
    });
    await this.checked;
  }

  /** Notes that a read failed, unless a better cause is known or soon will be. */
  async noteFailedRead(cause: string): Promise<void> {
    if (!this.first) await Promise.race([this.lost, new Promise((resolve) => setTimeout(resolve, NEWS_OF_LOSS_MS))]);
    this.note('SETUP', cause);
  }

  throwIfAny(): void {
    if (this.first) throw this.first;
  }

  note(code: 'SETUP' | 'TOO_LARGE', cause: string): void {
    this.first ??= webGpuFault(code, `The WebGPU device failed, so its results cannot be trusted: ${cause}`);
  }

  private watch(): void {
    for (const kind of ERROR_KINDS) this.device.pushErrorScope(kind);
  }
}
