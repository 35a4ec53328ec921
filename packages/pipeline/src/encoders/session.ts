import type { PreTrainedModel, Tensor } from '@huggingface/transformers';
import { takingTurns } from './turns.js';

/** Lets the event loop turn. Unlike a timer, a message is not held back in a hidden tab. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** An ONNX graph in memory. A run blocks the thread, so runs take turns, and the event loop turns before each. */
export class Session {
  private readonly inTurn = takingTurns();

  constructor(private model: PreTrainedModel | undefined) {}

  run(inputs: Record<string, Tensor>): Promise<Record<string, Tensor | undefined>> {
    return this.inTurn(async () => {
      if (!this.model) throw new Error('the network has been disposed.');
      await nextTask();
      return this.model(inputs);
    });
  }

  /** Waits for the runs that were asked for before. */
  dispose(): Promise<void> {
    return this.inTurn(async () => {
      const { model } = this;
      this.model = undefined;
      await model?.dispose();
    });
  }
}

/** A copy of one item of a float32 batch. */
export function rowOf({ data, size, dims }: Tensor, row: number): Float32Array {
  const width = size / dims[0];
  return (data as Float32Array).slice(row * width, (row + 1) * width);
}
