import { VtgError } from '@vtg/metrics';
import { checkStart, fetchBytes, type RemoteFile, START_BYTES, wrongBytes } from '../remote-file.js';
import type { Server } from '../server.js';

/** The Cache Storage in which models are kept. */
const CACHE_NAME = 'vtg-models';

/** A file that has been downloaded and checked. The browser keeps a `Blob` from its cache on disk. */
export interface StoredFile {
  readonly blob: Blob;
  readonly sha256: string;
}

/** What is noted beside a kept file. */
interface Receipt {
  readonly sha256: string;
  readonly size: number;
  readonly version: string;
}

const versionOf = ({ hash, version, size }: RemoteFile): string => hash ?? `${version} ${size}`;

/** Asking first spares a download that the cache would break off. */
async function hasRoom(bytes = 0): Promise<boolean> {
  const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate().catch(() => undefined)) ?? {};
  return usage + bytes <= quota;
}

/** Keeps files, and small notes about them, for later visits. Where the browser denies storage, it keeps nothing. */
export class Store {
  private constructor(private readonly cache?: Cache) {}

  static async open(): Promise<Store> {
    try {
      return new Store(await caches.open(CACHE_NAME));
    } catch {
      return new Store();
    }
  }

  async note<T>(url: string, topic: string): Promise<T | undefined> {
    return (await this.cache?.match(`${url}?vtg=${topic}`))?.json().catch(() => undefined);
  }

  async setNote(url: string, topic: string, value: unknown): Promise<void> {
    await this.cache?.put(`${url}?vtg=${topic}`, new Response(JSON.stringify(value))).catch(() => undefined);
  }

  /** The kept copy of this version of a file, if it is whole. */
  async get(file: RemoteFile): Promise<StoredFile | undefined> {
    const receipt = await this.note<Receipt>(file.url, 'receipt');
    if (receipt?.version !== versionOf(file)) return undefined;
    const blob = await (await this.cache?.match(file.url))?.blob().catch(() => undefined);
    return blob?.size === receipt.size ? { blob, sha256: receipt.sha256 } : undefined;
  }

  /**
   * Streams a file into the cache, which takes it only if it passes its checks.
   *
   * @param keeps - Whether it may be kept. If not, or if the cache has no room, it is held for this visit.
   */
  async download(
    server: Server,
    file: RemoteFile,
    keeps: boolean,
    onBytes: (bytes: number) => void,
    signal?: AbortSignal,
  ): Promise<StoredFile> {
    let receipt: Receipt | undefined;
    // A browser replaces the error of a stream that it reads with one of its own.
    let failure: unknown;

    async function* checkedBytes(): AsyncGenerator<Uint8Array> {
      try {
        const hasher = await (await import('./hash.js')).createHasher(file);
        const start = new Uint8Array(START_BYTES);
        let size = 0;
        for await (const chunk of fetchBytes(server, file, 0, signal)) {
          if (size < START_BYTES) start.set(chunk.subarray(0, START_BYTES - size), size);
          hasher.update(chunk);
          size += chunk.length;
          onBytes(size);
          yield chunk;
        }
        const { sha256, isSound } = hasher.finish();
        if (!file.hash || !isSound) checkStart(server, file.path, start);
        if (!isSound) throw wrongBytes(server, file.path);
        receipt = { sha256, size, version: versionOf(file) };
      } catch (error) {
        failure = error;
        throw error;
      }
    }

    async function pour<T>(into: (response: Response) => Promise<T>): Promise<T> {
      const chunks = checkedBytes();
      const pull = async (stream: ReadableStreamDefaultController): Promise<void> => {
        const { done, value } = await chunks.next();
        if (done) stream.close();
        else stream.enqueue(value);
      };
      try {
        return await into(new Response(new ReadableStream({ pull })));
      } finally {
        await chunks.return(undefined);
      }
    }

    const { cache } = this;
    if (cache && keeps && (await hasRoom(file.size))) {
      try {
        await cache.delete(`${file.url}?vtg=receipt`);
        await pour((response) => cache.put(file.url, response));
        await this.setNote(file.url, 'receipt', receipt);
        const kept = await this.get(file);
        if (kept) return kept;
      } catch {
        if (failure) throw failure;
      }
    }
    const blob = await pour((response) => response.blob()).catch((cause) => {
      const why = `the browser has no room for ${file.path}. Free some disk space, or leave private browsing.`;
      throw failure ?? new VtgError('MODEL_UNAVAILABLE', `${server.model} cannot be downloaded: ${why}`, { cause });
    });
    return { blob, sha256: (receipt as Receipt).sha256 };
  }
}
