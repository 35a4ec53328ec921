import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, readlink, rename, symlink } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { isTree, type Tree } from '../hub-client.js';
import { checkPath, isCommit } from '../name.js';
import { isHash } from '../remote-file.js';
import type { HubEnvironment } from './environment.js';
import { readNote, replace, writeNote } from './small-file.js';

/** Tells backup tools to skip the folder: https://bford.info/cachedir/ */
const CACHEDIR_TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n';

/**
 * One model's folder in the Hugging Face cache, laid out as `huggingface_hub` does:
 *
 * - `blobs/HASH` holds a file's bytes, and `snapshots/COMMIT/PATH` is a link to it.
 * - `refs/REVISION` holds the commit of a branch or a tag.
 * - `trees/COMMIT.json` lists a commit's files, and `.no_exist/COMMIT/PATH` marks one that it lacks.
 */
export class RepoCache {
  readonly root: string;
  readonly blobs: string;
  private readonly folder: string;
  private readonly links: boolean;

  constructor(repo: string, { cache, links }: HubEnvironment) {
    this.root = cache;
    this.folder = join(cache, `models--${repo.replace('/', '--')}`);
    this.blobs = join(this.folder, 'blobs');
    this.links = links;
  }

  snapshot(commit: string): string {
    return join(this.folder, 'snapshots', commit);
  }

  file(commit: string, path: string): string {
    return join(this.snapshot(commit), checkPath(path));
  }

  /** The commit that a revision stood for when it was last asked, if anything of it is here. */
  async commitOf(revision: string): Promise<string | undefined> {
    const commit = isCommit(revision) ? revision : (await readNote(join(this.folder, 'refs', revision)))?.trim();
    return isCommit(commit) && existsSync(this.snapshot(commit)) ? commit : undefined;
  }

  /** Starts a commit's snapshot, and points a branch or a tag at it. Gives whether the cache could be written. */
  async start(commit: string, revision = commit): Promise<boolean> {
    await mkdir(this.snapshot(commit), { recursive: true }).catch(() => undefined);
    if (!existsSync(this.snapshot(commit))) return false;
    const tag = join(this.root, 'CACHEDIR.TAG');
    if (!existsSync(tag)) await writeNote(tag, CACHEDIR_TAG);
    if (revision !== commit) await writeNote(join(this.folder, 'refs', revision), commit);
    return true;
  }

  async tree(commit: string): Promise<Tree | undefined> {
    try {
      const { format_version, files } = JSON.parse((await readNote(this.treeFile(commit))) ?? '{}');
      return format_version === 1 && isTree(files) ? files : undefined;
    } catch {
      return undefined;
    }
  }

  async saveTree(commit: string, files: Tree): Promise<void> {
    await writeNote(this.treeFile(commit), JSON.stringify({ format_version: 1, files }, undefined, 1));
  }

  isMarkedAbsent(commit: string, path: string): boolean {
    return existsSync(join(this.folder, '.no_exist', commit, checkPath(path)));
  }

  async markAbsent(commit: string, path: string): Promise<void> {
    await writeNote(join(this.folder, '.no_exist', commit, checkPath(path)), '');
  }

  async hasWeights(commit: string): Promise<boolean> {
    const names = await readdir(this.snapshot(commit), { recursive: true }).catch(() => []);
    return names.some((name) => /\.(safetensors|onnx)$/.test(name));
  }

  /** The hash that a snapshot's link names. */
  async linkedHash(commit: string, path: string): Promise<string | undefined> {
    const name = basename(await readlink(this.file(commit, path)).catch(() => ''));
    return isHash(name) ? name : undefined;
  }

  /**
   * Puts checked bytes into a snapshot. Where links cannot be made, the snapshot holds the bytes itself.
   *
   * @param download - The file that has them. Left out, the blob has.
   */
  async add(commit: string, path: string, hash: string, download?: string): Promise<void> {
    const [file, blob] = [this.file(commit, path), join(this.blobs, hash)];
    await replace(file, async (draft) => {
      const link = (): Promise<boolean> =>
        symlink(relative(dirname(file), blob), draft).then(
          () => true,
          () => false,
        );
      const isLinked = this.links && (await link());
      if (download) await rename(download, isLinked ? blob : draft);
      else if (!isLinked) await copyFile(blob, draft);
    });
  }

  private treeFile(commit: string): string {
    return join(this.folder, 'trees', `${commit}.json`);
  }
}
