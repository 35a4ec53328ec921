import type { TextEncoder } from '@vtg/core';
import { LRUCache } from 'lru-cache';
import { type FrameNetwork, loadFramesOf, type Pretrained } from '../encoders/pretrained.js';
import type { Embedded, TextNetwork } from '../encoders/text-network.js';
import { SetupError } from '../setup-error.js';

function asSetup(cause: Error): never {
  throw new SetupError(cause.message, { cause });
}

/** A value that is made once, when it is first asked for. After a failure, the next call tries again. */
export class Lazy<T> {
  #made?: Promise<T>;

  constructor(private readonly make: () => Promise<T>) {}

  get(): Promise<T> {
    this.#made ??= this.make().catch((error: unknown) => {
      this.#made = undefined;
      throw error;
    });
    return this.#made;
  }

  /** The value, if it has been made. */
  async peek(): Promise<T | undefined> {
    return this.#made?.catch(() => undefined);
  }
}

/** A pretrained model whose networks are loaded on demand, and then shared. */
export class Encoder {
  readonly text: Lazy<TextNetwork>;
  readonly frames: Lazy<FrameNetwork>;
  /** Its text network, for queries. Each window of a long video asks for the same one, so the latest are kept. */
  readonly queries: Lazy<TextEncoder>;

  /** @param name - What the user called it. */
  constructor(
    readonly name: string,
    readonly model: Pretrained,
  ) {
    this.text = new Lazy(() => model.load().catch(asSetup));
    this.frames = new Lazy(() => loadFramesOf(model).catch(asSetup));
    this.queries = new Lazy(async () => {
      const network = await this.text.get();
      const latest = new LRUCache<string, Embedded>({ max: 64 });
      const encode = async (texts: readonly string[]): Promise<Embedded[]> => {
        const found: Embedded[] = [];
        for (const [at, text] of texts.entries()) {
          found[at] = latest.get(text) as Embedded;
          if (!found[at]) for await (const [, own] of network.embed([network.tokenize(text)])) found[at] = own;
          latest.set(text, found[at]);
        }
        return found;
      };
      const [{ dim }] = await encode(['a']);
      return { id: model.id, dim, encode };
    });
  }

  async dispose(): Promise<void> {
    await (await this.text.peek())?.dispose();
    await (await this.frames.peek())?.dispose();
  }
}

/** The encoders of one finder, each found once. */
export class Encoders {
  private readonly byName = new Map<string, Lazy<Encoder>>();

  constructor(private readonly findModel: (name: string) => Promise<Pretrained>) {}

  get(name: string): Promise<Encoder> {
    const encoder =
      this.byName.get(name) ?? new Lazy(async () => new Encoder(name, await this.findModel(name).catch(asSetup)));
    this.byName.set(name, encoder);
    return encoder.get();
  }

  async dispose(): Promise<void> {
    for (const encoder of this.byName.values()) await (await encoder.peek())?.dispose();
  }
}
