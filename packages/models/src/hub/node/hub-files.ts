import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { folderSource } from '@vtg/core/node';
import { isVtgError, VtgError } from '@vtg/metrics';
import { HubClient } from '../hub-client.js';
import type { ModelFiles, ModelFilesOptions } from '../model-files.js';
import { parseName } from '../name.js';
import { isSha256, type RemoteFile, trackProgress } from '../remote-file.js';
import { cacheFolder } from './cache-folder.js';
import { Catalog } from './catalog.js';
import { hubServer } from './connection.js';
import { downloadFile } from './download.js';
import { hubEnvironment } from './environment.js';
import { FileHashes, kindOf } from './file-hashes.js';
import { libraryApi } from './hub-api.js';
import { RepoCache } from './repo-cache.js';
import { findRevision } from './revision.js';

/** Puts a failure of the disk in plain words. Other errors pass. */
function diskError(model: string, cache: string, bytes: number, cause: unknown): unknown {
  const { code, syscall } = Object(cause) as NodeJS.ErrnoException;
  const isFull = code === 'ENOSPC' || code === 'EDQUOT';
  if (!isFull && !syscall) return cause;
  const why = isFull
    ? `it needs ${Math.ceil(bytes / 1e6)} MB, and the disk of the cache ${cache} has no room. Free some, or set HF_HOME to a folder on another disk.`
    : `the cache ${cache} cannot be written (${code}). Make it writable, or set HF_HOME to another folder.`;
  const variable = process.env.HF_HUB_CACHE ? 'HF_HUB_CACHE' : 'HF_HOME';
  return new VtgError('MODEL_UNAVAILABLE', `${model} cannot be downloaded: ${why.replace('HF_HOME', variable)}`, {
    cause,
  });
}

/** The files of a model on the hub, which are kept in the Hugging Face cache. */
export async function hubFiles(model: string, options: ModelFilesOptions): Promise<ModelFiles> {
  const name = parseName(model);
  const environment = hubEnvironment();
  const server = hubServer(model, { ...environment, endpoint: options.hub ?? environment.endpoint });
  const client = new HubClient(server, name.repo, libraryApi);
  const cache = new RepoCache(name.repo, environment);
  const revision = await findRevision(name, client, cache, options.signal);
  const { commit } = revision;
  const catalog = new Catalog(client, cache, revision, await cache.tree(commit));
  const hashes = new FileHashes(cacheFolder(options.cache));
  const folder = cache.snapshot(commit);
  const source = folderSource(folder);
  const checked = new Set<string>();

  async function holds(file: string, hash: string | undefined, signal?: AbortSignal): Promise<boolean> {
    if (!hash || !existsSync(file)) return existsSync(file);
    const found = await hashes.of(file, kindOf(hash), signal).catch((cause: NodeJS.ErrnoException) => {
      signal?.throwIfAborted();
      const why = `${file} cannot be read (${cause.code}). Make it readable, or delete it.`;
      throw new VtgError('MODEL_UNAVAILABLE', `${model} cannot be opened: ${why}`, { cause });
    });
    return found === hash;
  }

  /** Whether a sound copy is in the snapshot, or could be put there from a blob that another commit brought. */
  async function isHere(path: string, hash: string | undefined, signal?: AbortSignal): Promise<boolean> {
    if (await holds(cache.file(commit, path), hash, signal)) return true;
    if (!hash || !(await holds(join(cache.blobs, hash), hash, signal))) return false;
    await cache.add(commit, path, hash);
    return true;
  }

  async function fetchFiles(files: readonly RemoteFile[], signal?: AbortSignal): Promise<void> {
    const report = trackProgress(model, files, options.onDownload);
    for (const file of files) {
      const { path } = file;
      await downloadFile({
        server,
        file,
        folder: cache.blobs,
        signal,
        onBytes: (bytes) => report(file, bytes),
        isHere: async () => isHere(path, file.hash ?? (await catalog.known(path)).hash, signal),
        async keep(download, hash) {
          await cache.add(commit, path, hash, download);
          await hashes.remember(cache.file(commit, path), hash);
        },
      });
      checked.add(path);
    }
  }

  async function download(paths: readonly string[], signal?: AbortSignal): Promise<void> {
    signal?.throwIfAborted();
    const wanted: RemoteFile[] = [];
    const damaged: string[] = [];
    try {
      for (const path of new Set(paths)) {
        if (checked.has(path)) continue;
        if (await holds(cache.file(commit, path), (await catalog.known(path)).hash, signal)) {
          checked.add(path);
          continue;
        }
        if (existsSync(cache.file(commit, path))) damaged.push(path);
        const file = await catalog.need(path, signal);
        if (file.hash && (await isHere(path, file.hash, signal))) checked.add(path);
        else wanted.push(file);
      }
      await fetchFiles(wanted, signal);
    } catch (failure) {
      const bytes = wanted.reduce((sum, { size = 0 }) => sum + size, 0);
      const cause = diskError(model, cache.root, bytes, failure);
      const path = damaged.find((one) => !checked.has(one));
      if (path === undefined || !isVtgError(cause)) throw cause;
      const what = `The cached file ${cache.file(commit, path)} is damaged, and must be downloaded again.`;
      throw new VtgError('DAMAGED', `${what} ${cause.message}`, { cause });
    }
  }

  return {
    location: `${name.repo}@${revision.served}`,
    folder,
    locate: source.locate,
    has: (path) => catalog.has(path),
    download,
    async size(path) {
      const { size } = await catalog.known(path);
      return size ?? download([path]).then(() => source.size(path));
    },
    async read(path, range) {
      await download([path]);
      return source.read(path, range);
    },
    async sha256(path) {
      const isCached = existsSync(cache.file(commit, path));
      const { hash } = await (isCached ? catalog.known(path) : catalog.need(path));
      if (isSha256(hash)) return hash;
      await download([path]);
      return hashes.of(cache.file(commit, path), 'sha256');
    },
  };
}
