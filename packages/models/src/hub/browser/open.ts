import { VtgError } from '@vtg/metrics';
import { DEFAULT_HUB } from '../hub-client.js';
import type { ModelFiles, ModelFilesOptions } from '../model-files.js';
import { isModelName } from '../name.js';
import { isSha256, type RemoteFile, trackProgress } from '../remote-file.js';
import { noSuchFile, type Server } from '../server.js';
import { folderCatalog, hubCatalog } from './catalogs.js';
import { Store, type StoredFile } from './store.js';

/** In seconds, as in Node. */
const HUB_TIMEOUTS = { metadata: 10, download: 10 };

/** Some plain web servers read a whole file before they answer a request for it. */
const FOLDER_TIMEOUTS = { metadata: 120, download: 120 };

function serverAt(model: string, address: string): Server {
  let url: URL;
  try {
    url = new URL(address, globalThis.location?.origin);
  } catch (cause) {
    throw new VtgError('MODEL_UNAVAILABLE', `${address} is neither a URL nor a name of the form owner/model.`, {
      cause,
    });
  }
  const root = `${url.origin}${url.pathname}`.replace(/\/+$/, '');
  return {
    model: isModelName(model) ? model : root,
    url: root,
    // The browser's own cache would hold a second copy, and could give an old one.
    fetch: (resource, init) => fetch(resource, { ...init, cache: 'no-store' }),
    timeouts: isModelName(model) ? HUB_TIMEOUTS : FOLDER_TIMEOUTS,
    advice: {
      network: "Check the network, and that the server allows this page's origin (CORS).",
      access: 'A page sends no token, so serve the files of a gated or private model yourself, and give their URL.',
    },
  };
}

/**
 * Opens the files of a pretrained model from a page or a worker. Each is downloaded when it is first needed, and kept in
 * Cache Storage. In Node, use `openModelFiles` of `@vtg/models/node`.
 *
 * @param model - `owner/model`, `owner/model@revision`, or the URL of a model's folder, absolute or relative to the
 * origin. `models/siglip` is a name, and `/models/siglip` a folder.
 */
export async function fetchModelFiles(model: string, options: ModelFilesOptions = {}): Promise<ModelFiles> {
  options.signal?.throwIfAborted();
  const isName = isModelName(model);
  const server = serverAt(model, isName ? (options.hub ?? DEFAULT_HUB) : model);
  const store = await Store.open();
  const catalog = isName ? await hubCatalog(server, store, options.signal) : folderCatalog(server, store);
  const found = new Map<string, RemoteFile | undefined>();
  const held = new Map<string, StoredFile>();
  const arriving = new Map<string, Promise<unknown>>();

  async function find(path: string, signal?: AbortSignal): Promise<RemoteFile | undefined> {
    if (!found.has(path)) found.set(path, await catalog.find(path, signal));
    return found.get(path);
  }

  async function need(path: string, signal?: AbortSignal): Promise<RemoteFile> {
    const file = await find(path, signal);
    if (!file) throw noSuchFile(server.model, path);
    return file;
  }

  // A file with nothing to tell its versions apart is fetched on every visit.
  const keeps = (file: RemoteFile): boolean => !catalog.isMutable || Boolean(file.hash ?? file.version);

  async function download(paths: readonly string[], signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    const wanted: RemoteFile[] = [];
    for (const path of new Set(paths)) {
      if (held.has(path)) continue;
      const file = await need(path, signal);
      const kept = keeps(file) ? await store.get(file) : undefined;
      if (kept) held.set(path, kept);
      else wanted.push(file);
    }
    const report = trackProgress(model, wanted, options.onDownload);
    for (const file of wanted) {
      const bring = async (): Promise<void> => {
        const onBytes = (bytes: number): void => report(file, bytes);
        const stored = held.get(file.path) ?? (await store.download(server, file, keeps(file), onBytes, signal));
        held.set(file.path, stored);
        onBytes(stored.blob.size);
      };
      // Calls for one file take turns, so it is fetched once, and one caller's abort is not another's.
      const turn = arriving.get(file.path)?.then(bring, bring) ?? bring();
      arriving.set(file.path, turn);
      await turn;
    }
  }

  async function get(path: string): Promise<StoredFile> {
    await download([path]);
    return held.get(path) as StoredFile;
  }

  return {
    location: catalog.location,
    locate: catalog.urlOf,
    has: async (path) => (await find(path)) !== undefined,
    download,
    async size(path) {
      const { hash, size } = await need(path);
      // A plain server may state the size of what it has compressed.
      return hash && size !== undefined ? size : (await get(path)).blob.size;
    },
    async read(path, range) {
      const { blob } = await get(path);
      return new Uint8Array(await blob.slice(range?.start, range?.end).arrayBuffer());
    },
    async sha256(path) {
      const { hash } = await need(path);
      return isSha256(hash) ? hash : (await get(path)).sha256;
    },
  };
}
