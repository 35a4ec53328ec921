import type { DownloadProgress } from './model-files.js';
import {
  addressOf,
  backOff,
  eitherSignal,
  isWebPage,
  refusal,
  type Server,
  unavailable,
  unreachable,
  webPage,
  within,
} from './server.js';

/** What a server says of a file before it is downloaded. */
export interface FileFacts {
  readonly size?: number;
  /** In hexadecimal: the SHA-256 of a large file (64 digits), or the ID that git gives a small one (40). */
  readonly hash?: string;
  /** For a file with no hash, a text that changes when the file does. */
  readonly version?: string;
}

export interface RemoteFile extends FileFacts {
  readonly path: string;
  readonly url: string;
}

/** Seconds before each further try of a download. The count starts again whenever bytes arrive. */
const PAUSES = [0.2, 0.8, 2, 4];

/** How many of a file's first bytes {@link checkStart} needs. */
export const START_BYTES = 512;

export const isHash = (text: unknown): text is string =>
  typeof text === 'string' && /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
export const isSha256 = (hash?: string): hash is string => hash?.length === 64;

/** What git hashes before a file's bytes, with SHA-1, to get its ID. */
export const gitHeader = (size: number): string => `blob ${size}\0`;

const etagOf = (value: string | null): string | undefined => value?.replace(/^W\/|"/g, '');
const versionOf = (headers: Headers): string | undefined =>
  etagOf(headers.get('etag')) ?? headers.get('last-modified') ?? undefined;

/** The facts in the answer to a HEAD request. */
export function factsOf({ headers }: Response): FileFacts {
  const length = headers.get('x-linked-size') ?? headers.get('content-length') ?? '';
  const size = /^\d+$/.test(length) ? Number(length) : undefined;
  // Only a hub's ETag is the file's hash. That of a CDN or a plain web server may look like one, and is not.
  const hash = etagOf(headers.get('x-linked-etag') ?? (headers.has('x-repo-commit') ? headers.get('etag') : null));
  return isHash(hash) ? { size, hash } : { size, version: versionOf(headers) };
}

/** Refuses what servers send under a file's name and type in place of the file. */
export function checkStart(server: Server, path: string, start: Uint8Array): void {
  const text = new TextDecoder().decode(start);
  if (/^\s*<(!doctype|!--|\?xml|html|head|body|meta|script|title|div|h1)/i.test(text)) throw webPage(server, path);
  if (isLfsPointer(text))
    throw unavailable(
      server,
      `${addressOf(server)} has a Git LFS pointer in place of ${path}. Run git lfs pull there.`,
    );
}

export const isLfsPointer = (text: string): boolean => text.startsWith('version https://git-lfs.github.com/spec/');

export const wrongBytes = (server: Server, path: string): Error =>
  unavailable(
    server,
    `the ${path} that ${addressOf(server)} sent lacks the size or the hash that it stated, and was not kept. Try again, or use another mirror.`,
  );

/** The position in the file of a response's first byte. A server may ignore a range and send the whole file. */
function startOf(response: Response, asked: number): number {
  if (response.status !== 206) return 0;
  // A page is not shown this header by every other origin.
  return Number(/^bytes (\d+)-/.exec(response.headers.get('content-range') ?? '')?.[1] ?? asked);
}

/** A file's bytes from `offset` on. Where the connection breaks or stalls, another goes on from there. */
export async function* fetchBytes(
  server: Server,
  file: RemoteFile,
  offset: number,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  const seconds = server.timeouts.download;
  for (let failures = 0; ; failures++) {
    const request = new AbortController();
    try {
      const headers = offset > 0 ? { range: `bytes=${offset}-` } : undefined;
      const asking = server.fetch(file.url, { method: 'GET', headers, signal: eitherSignal(request, signal) });
      const response = await within(seconds, request, asking);
      // The connection broke after the last byte.
      if (response.status === 416 && offset > 0) return;
      if (!response.ok) throw refusal(server, response);
      if (isWebPage(response)) throw webPage(server, file.path);
      let position = startOf(response, offset);
      if (position > offset) throw wrongBytes(server, file.path);
      if (offset > 0 && file.version && file.version !== (versionOf(response.headers) ?? file.version))
        throw unavailable(server, `${file.path} changed on ${addressOf(server)} during its download. Try again.`);
      const reader = response.body?.getReader();
      while (reader) {
        const { done, value } = await within(seconds, request, reader.read());
        if (done) break;
        const fresh = value.subarray(Math.max(offset - position, 0));
        position += value.length;
        if (fresh.length === 0) continue;
        offset = position;
        failures = 0;
        yield fresh;
      }
      return;
    } catch (cause) {
      request.abort();
      await backOff(unreachable(server, cause), PAUSES[failures], signal);
    } finally {
      request.abort();
    }
  }
}

/** Adds up the bytes of several files. Gives a function to call with how much of one of them is here. */
export function trackProgress(
  model: string,
  files: readonly RemoteFile[],
  onDownload?: (progress: DownloadProgress) => void,
): (file: RemoteFile, bytes: number) => void {
  const have = new Map<RemoteFile, number>();
  return (file, bytes) => {
    have.set(file, bytes);
    const done = files.reduce((sum, one) => sum + (have.get(one) ?? 0), 0);
    const total = files.reduce((sum, one) => sum + Math.max(one.size ?? 0, have.get(one) ?? 0), 0);
    onDownload?.({ model, done, total });
  };
}
