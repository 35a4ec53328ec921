import type { ModelFiles } from '../describe.js';
import { POOLING_FILE } from '../pooling.js';
import { lendBlobs } from './lend.js';

export interface Server {
  /** The model's folder. It ends with a slash. */
  readonly folder: URL;
  readonly fetch: (url: string) => Promise<Response>;
  /** Keeps the files for later visits. */
  readonly cache?: Cache;
}

async function download({ folder, fetch, cache }: Server, path: string): Promise<Blob | undefined> {
  const { href } = new URL(path, folder);
  const kept = await cache?.match(href);
  if (kept) return kept.ok ? kept.blob() : undefined;
  const response = await fetch(href);
  // The server of a single-page app answers with that page where it has no file.
  const isAbsent = response.status === 404 || (response.ok && response.headers.get('content-type')?.includes('html'));
  if (!isAbsent && !response.ok) throw new Error(`status ${response.status}`);
  const blob = isAbsent ? undefined : await response.blob();
  // That the one optional file is absent is kept too, so that a kept model needs no network. A full cache is no fault.
  if (blob || path === POOLING_FILE)
    await cache?.put(href, new Response(blob, { status: blob ? 200 : 404 })).catch(() => undefined);
  return blob;
}

/** The files of a model on a server. Each is fetched when it is first needed, and then held as a `Blob`. */
export function servedFiles(label: string, server: Server): ModelFiles {
  const held = new Map<string, Promise<Blob | undefined>>();
  function get(path: string): Promise<Blob | undefined> {
    const blob =
      held.get(path) ??
      download(server, path).catch((cause: Error) => {
        held.delete(path);
        throw new Error(`${path} could not be had from ${server.folder} (${cause.message}).`, { cause });
      });
    held.set(path, blob);
    return blob;
  }
  async function need(path: string): Promise<Blob> {
    const blob = await get(path);
    if (!blob) throw new Error(`its config.json declares a ${path}, and there is none.`);
    return blob;
  }

  return {
    label,
    digestsVision: false,
    text: async (path) => (await get(path))?.text(),
    async weights(subfolder, declared) {
      const paths = declared.map((name) => (subfolder ? `${subfolder}/${name}` : name));
      return (await get(paths[0])) ? paths : [];
    },
    async hash(preamble, paths) {
      const bytes = await new Blob([preamble, ...(await Promise.all(paths.map(need)))]).arrayBuffer();
      const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
      return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
    },
    async lend(paths, open) {
      const blobs = await Promise.all(paths.map(need));
      return lendBlobs(new Map(paths.map((path, at) => [path, blobs[at]])), open);
    },
  };
}
