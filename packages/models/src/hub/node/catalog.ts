import { existsSync } from 'node:fs';
import { isVtgError } from '@vtg/metrics';
import { factsIn, type HubClient, type Tree } from '../hub-client.js';
import { isCommit } from '../name.js';
import type { FileFacts, RemoteFile } from '../remote-file.js';
import { noSuchFile, type Patience } from '../server.js';
import type { RepoCache } from './repo-cache.js';

/** Seconds until a file is taken for absent. A slow hub must not pass for one that is away. */
const ABSENCE_DEADLINE = 8;

/** Which snapshot holds a model's files, and what the server is asked for to get them. */
export interface Revision {
  readonly commit: string;
  /** The commit, or else the branch or tag on a mirror that knows no commits. */
  readonly served: string;
}

/** Knows which files a revision has. It asks the hub only what the cache does not say, and notes the answers there. */
export class Catalog {
  private listing?: Promise<void>;
  private hubIsAway = false;
  private readonly asked = new Map<string, FileFacts | undefined>();

  constructor(
    private readonly client: HubClient,
    private readonly cache: RepoCache,
    private readonly revision: Revision,
    private tree?: Tree,
  ) {}

  /** What is known of a file with no request. */
  async known(path: string): Promise<FileFacts> {
    const listed = this.tree && factsIn(this.tree, path);
    return listed ?? { hash: await this.cache.linkedHash(this.revision.commit, path) };
  }

  async has(path: string): Promise<boolean> {
    const { commit } = this.revision;
    if (existsSync(this.cache.file(commit, path))) return true;
    if (this.tree || this.cache.isMarkedAbsent(commit, path) || !(await this.cache.hasWeights(commit)))
      return (await this.find(path, {})) !== undefined;
    // Another program cached this model, with no list of its files. As in Transformers, it works without the hub, and
    // then has only the files that are here.
    try {
      return !this.hubIsAway && (await this.find(path, { deadline: ABSENCE_DEADLINE })) !== undefined;
    } catch (error) {
      if (!isVtgError(error)) throw error;
      this.hubIsAway = true;
      return false;
    }
  }

  /** A file that the model must have. */
  async need(path: string, signal?: AbortSignal): Promise<RemoteFile> {
    const facts = await this.find(path, { signal });
    if (!facts) throw noSuchFile(this.client.server.model, path);
    return { ...facts, path, url: this.client.urlOf(this.revision.served, path) };
  }

  private async find(path: string, patience: Patience): Promise<FileFacts | undefined> {
    const { commit, served } = this.revision;
    if (!this.tree && this.cache.isMarkedAbsent(commit, path)) return undefined;
    if (!this.tree && isCommit(served)) await this.list(patience);
    if (this.tree) return factsIn(this.tree, path);
    if (!this.asked.has(path)) {
      const facts = await this.client.factsOf(served, path, patience);
      this.asked.set(path, facts);
      if (!facts) await this.cache.markAbsent(commit, path);
    }
    return this.asked.get(path);
  }

  private async list(patience: Patience): Promise<void> {
    const fetchTree = async (): Promise<void> => {
      this.tree = await this.client.treeOf(this.revision.commit, patience);
      if (this.tree) await this.cache.saveTree(this.revision.commit, this.tree);
    };
    // One caller's failure, such as its abort, is not another's.
    this.listing = this.listing?.catch(fetchTree) ?? fetchTree();
    await this.listing;
  }
}
