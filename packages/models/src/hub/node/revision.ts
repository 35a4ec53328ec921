import { createHash } from 'node:crypto';
import { isVtgError } from '@vtg/metrics';
import type { HubClient } from '../hub-client.js';
import { isCommit, type ModelName } from '../name.js';
import { FRESHNESS_DEADLINE } from '../server.js';
import type { Revision } from './catalog.js';
import type { RepoCache } from './repo-cache.js';

/** Finds the commit that a name stands for: from the hub, or from the cache if the hub does not answer at once. */
export async function findRevision(
  { repo, revision }: ModelName,
  client: HubClient,
  cache: RepoCache,
  signal?: AbortSignal,
): Promise<Revision> {
  // Files from a mirror that knows no commits get a snapshot of their own, so that they never pass for a real commit's.
  const standIn = createHash('sha1').update(`vtg ${repo}@${revision}`).digest('hex');
  const at = (commit: string): Revision => ({ commit, served: commit === standIn ? revision : commit });
  const cached = await cache.commitOf(revision);
  if (cached && isCommit(revision)) return at(cached);

  let commit: string | undefined;
  try {
    commit = await client.commitOf(revision, { signal, deadline: cached ? FRESHNESS_DEADLINE : undefined });
  } catch (error) {
    if (cached && isVtgError(error)) return at(cached);
    throw error;
  }
  if (cached && commit === cached) return at(cached);
  if (cached && !commit) {
    // What that mirror sends can be checked against the cached commit's list of files.
    if (cached === standIn || (await cache.tree(cached))) return { commit: cached, served: revision };
    return at((await cache.start(standIn)) ? standIn : cached);
  }
  commit ??= standIn;
  // A read-only cache stays at the commit that it has.
  return at((await cache.start(commit, revision)) ? commit : (cached ?? commit));
}
