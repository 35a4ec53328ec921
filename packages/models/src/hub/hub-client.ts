import { isVtgError } from '@vtg/metrics';
import { encodePath, isCommit } from './name.js';
import { type FileFacts, factsOf, isHash } from './remote-file.js';
import { ask, isWebPage, type Patience, refusal, type Server, webPage } from './server.js';

export const DEFAULT_HUB = 'https://huggingface.co';

/** The file that is asked for to learn a revision's commit. */
const PROBE = 'config.json';

/** One file of a commit, as `huggingface_hub` stores it in its cache. */
export interface TreeEntry {
  readonly size: number;
  readonly blob_id: string;
  readonly lfs_sha256?: string;
  readonly lfs_size?: number;
  readonly xet_hash?: string;
}

/** All the files of a commit, by path. */
export type Tree = Readonly<Record<string, TreeEntry>>;

/** Whether a listing can be relied on. A gated model's hides its hashes from those who have no access. */
export function isTree(files: unknown): files is Tree {
  const entries = Object.values(Object(files) as Tree);
  const isSound = (entry?: TreeEntry): boolean =>
    Number.isSafeInteger(entry?.size) && isHash(entry?.lfs_sha256 ?? entry?.blob_id);
  return entries.length > 0 && entries.every(isSound);
}

export function factsIn(tree: Tree, path: string): FileFacts | undefined {
  if (!Object.hasOwn(tree, path)) return undefined;
  const { size, blob_id, lfs_sha256, lfs_size } = tree[path];
  return { size: lfs_size ?? size, hash: lfs_sha256 ?? blob_id };
}

interface Connection {
  readonly hubUrl: string;
  readonly fetch: typeof fetch;
}

interface ListedFile {
  readonly type: string;
  readonly path: string;
  readonly size: number;
  readonly oid?: string;
  readonly lfs?: { readonly oid: string; readonly size: number };
  readonly xetHash?: string;
}

/** The two calls of the hub's API that are used. Their answers are checked here. */
export interface HubApi {
  commitOf(connection: Connection, repo: string, revision: string): Promise<unknown>;
  listFiles(connection: Connection, repo: string, commit: string): AsyncIterable<ListedFile>;
}

/** Asks a hub about one model. A mirror needs to serve only `/owner/model/resolve/revision/path`. */
export class HubClient {
  /** The revisions that the server is known to have. */
  private readonly served = new Set<string>();

  constructor(
    readonly server: Server,
    private readonly repo: string,
    private readonly api: HubApi,
  ) {}

  urlOf(revision: string, path: string): string {
    return `${this.server.url}/${this.repo}/resolve/${encodeURIComponent(revision)}/${encodePath(path)}`;
  }

  /** The commit that a revision stands for. Gives none if a mirror has the revision and does not name its commit. */
  async commitOf(revision: string, patience: Patience): Promise<string | undefined> {
    const response = await ask(this.server, 'HEAD', this.urlOf(revision, PROBE), patience);
    if (response.ok && isWebPage(response)) throw webPage(this.server, PROBE);
    if (!response.ok && response.status !== 404) throw refusal(this.server, response);
    let commit: unknown = response.ok && isCommit(revision) ? revision : response.headers.get('x-repo-commit');
    if (!isCommit(commit))
      commit = await this.callApi(patience, (connection) => this.api.commitOf(connection, this.repo, revision));
    if (!isCommit(commit) && !response.ok) throw refusal(this.server, response);
    this.served.add(revision);
    if (!isCommit(commit)) return undefined;
    this.served.add(commit);
    return commit;
  }

  /** The files of a commit, if the server lists them. */
  treeOf(commit: string, patience: Patience): Promise<Tree | undefined> {
    return this.callApi(patience, async (connection) => {
      const entries: [string, unknown][] = [];
      for await (const file of this.api.listFiles(connection, this.repo, commit)) {
        const { type, path, size, oid, lfs, xetHash } = file;
        if (type === 'file')
          entries.push([path, { size, blob_id: oid, lfs_sha256: lfs?.oid, lfs_size: lfs?.size, xet_hash: xetHash }]);
      }
      const tree = Object.fromEntries(entries);
      return isTree(tree) ? tree : undefined;
    });
  }

  /** What the server says of one file. Gives nothing if the revision has no such file. */
  async factsOf(revision: string, path: string, patience: Patience): Promise<FileFacts | undefined> {
    const response = await ask(this.server, 'HEAD', this.urlOf(revision, path), patience);
    if (response.ok && isWebPage(response)) throw webPage(this.server, path);
    if (response.ok) return factsOf(response);
    if (response.status !== 404) throw refusal(this.server, response);
    // A mirror that lacks the whole revision answers in the same way.
    if (!response.headers.has('x-repo-commit') && !this.served.has(revision)) await this.commitOf(revision, patience);
    return undefined;
  }

  /** Gives nothing where the API fails, as its files may still be served. */
  private async callApi<T>(patience: Patience, call: (connection: Connection) => Promise<T>): Promise<T | undefined> {
    try {
      return await call({ hubUrl: this.server.url, fetch: (url) => ask(this.server, 'GET', `${url}`, patience) });
    } catch (error) {
      patience.signal?.throwIfAborted();
      if (patience.deadline && isVtgError(error)) throw error;
      return undefined;
    }
  }
}
