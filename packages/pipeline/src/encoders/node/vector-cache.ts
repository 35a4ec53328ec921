import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeSafetensors, encodeSafetensors } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import type { Embedded, PretrainedEncoder } from '@vtg/models';
import { LRUCache } from 'lru-cache';
import { writeWholeFile } from '../../node/write-file.js';

/** Raise it when an entry's layout, or the way that its vectors are computed, changes. */
const FORMAT = 2;

const MEMORY_BYTES = 2 ** 28;

const checksum = (text: string, { values, steps, sentence }: Embedded): string =>
  createHash('sha256').update(`${steps} ${text}`).update(values).update(sentence).digest('hex');

/** One model's vectors at one type, by text: the latest in memory, and all on disk, in a safetensors file each. */
export class VectorCache {
  private readonly folder: string;
  private readonly memory = new LRUCache<string, Embedded>({
    maxSize: MEMORY_BYTES,
    sizeCalculation: ({ values, sentence }) => values.byteLength + sentence.byteLength,
  });

  constructor(root: string, { id, dtype }: Pick<PretrainedEncoder, 'id' | 'dtype'>) {
    this.folder = join(root, `vectors-${FORMAT}`, createHash('sha256').update(`${id} ${dtype}`).digest('hex'));
  }

  private file(text: string): string {
    const key = createHash('sha256').update(text).digest('hex');
    return join(this.folder, key.slice(0, 2), `${key.slice(2)}.safetensors`);
  }

  /** An entry that is damaged counts as missing. */
  async get(text: string): Promise<Embedded | undefined> {
    const known = this.memory.get(text);
    if (known) return known;
    try {
      const { arrays, metadata } = decodeSafetensors(await readFile(this.file(text)));
      const [steps, dim] = arrays.tokens.shape;
      const entry = { values: arrays.tokens.values, steps, dim, sentence: arrays.sentence.values };
      if (metadata.checksum !== checksum(text, entry)) return undefined;
      this.memory.set(text, entry);
      return entry;
    } catch {
      return undefined;
    }
  }

  async set(text: string, entry: Embedded): Promise<void> {
    const { values, steps, dim, sentence } = entry;
    const arrays = {
      tokens: { shape: [steps, dim], values },
      sentence: { shape: [sentence.length], values: sentence },
    };
    const bytes = encodeSafetensors(arrays, { checksum: checksum(text, entry) });
    const file = this.file(text);
    try {
      // The checksum catches what a power cut leaves, so there is no need to wait for the disk.
      await writeWholeFile(file, bytes, { sync: false });
    } catch (cause) {
      throw new VtgError('WRITE_FAILED', `${(cause as Error).message} Choose another folder for the cache.`, {
        cause,
      });
    }
    this.memory.set(text, entry);
  }
}
