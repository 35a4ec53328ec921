import { isVtgError } from '@vtg/metrics';
import { factsIn, HubClient, isTree, type Tree } from '../hub-client.js';
import { encodePath, isCommit, parseName } from '../name.js';
import { type FileFacts, factsOf, type RemoteFile } from '../remote-file.js';
import { ask, FRESHNESS_DEADLINE, isWebPage, type Patience, refusal, type Server } from '../server.js';
import { directApi } from './hub-api.js';
import type { Store } from './store.js';

/** Knows which files a model has. */
export interface Catalog {
  readonly location: string;
  /** Whether a file may change under its URL. */
  readonly isMutable: boolean;
  urlOf(path: string): string;
  find(path: string, signal?: AbortSignal): Promise<RemoteFile | undefined>;
}

/** Asks the server, and notes its answer. If it cannot answer at once, its last answer stands. */
async function askOrRecall<T>(
  store: Store,
  url: string,
  topic: string,
  question: (patience: Patience) => Promise<T | undefined>,
  { signal, isFinal }: { signal?: AbortSignal; isFinal: boolean },
): Promise<T | undefined> {
  const last = await store.note<{ answer?: T }>(url, topic);
  if (last && isFinal) return last.answer;
  try {
    const answer = await question({ signal, deadline: last && FRESHNESS_DEADLINE });
    await store.setNote(url, topic, { answer });
    return answer;
  } catch (error) {
    if (last && isVtgError(error)) return last.answer;
    throw error;
  }
}

/** The files of a folder on a web server. */
export function folderCatalog(server: Server, store: Store): Catalog {
  const urlOf = (path: string): string => `${server.url}/${encodePath(path)}`;
  async function find(path: string, signal?: AbortSignal): Promise<RemoteFile | undefined> {
    const url = urlOf(path);
    const question = async (patience: Patience): Promise<FileFacts | undefined> => {
      const response = await ask(server, 'HEAD', url, patience);
      // The server of a single-page app answers with that page where it has no file.
      if (response.status === 404 || (response.ok && isWebPage(response))) return undefined;
      if (!response.ok) throw refusal(server, response);
      return factsOf(response);
    };
    const facts = await askOrRecall(store, url, 'facts', question, { signal, isFinal: false });
    return facts && { ...facts, path, url };
  }
  return { location: server.url, isMutable: true, urlOf, find };
}

/** The files of a model on a hub, at the commit that its name stands for. */
export async function hubCatalog(server: Server, store: Store, signal?: AbortSignal): Promise<Catalog> {
  const { repo, revision } = parseName(server.model);
  const client = new HubClient(server, repo, directApi);
  const folderAt = (served: string): string => `${server.url}/${repo}/resolve/${encodeURIComponent(served)}`;
  const commit = await askOrRecall(
    store,
    folderAt(revision),
    'commit',
    (patience) => client.commitOf(revision, patience),
    {
      signal,
      isFinal: isCommit(revision),
    },
  );
  const location = `${repo}@${commit ?? revision}`;
  const folder = folderAt(commit ?? revision);
  const asFolder = { ...folderCatalog({ ...server, url: folder }, store), location };
  if (!commit) return asFolder;

  // The location opens with no request.
  await store.setNote(folder, 'commit', { answer: commit });
  const tree = await askOrRecall<Tree>(store, folder, 'tree', (patience) => client.treeOf(commit, patience), {
    signal,
    isFinal: true,
  });
  async function find(path: string, signal?: AbortSignal): Promise<RemoteFile | undefined> {
    const url = asFolder.urlOf(path);
    const question = (patience: Patience): Promise<FileFacts | undefined> =>
      client.factsOf(`${commit}`, path, patience);
    const facts = isTree(tree)
      ? factsIn(tree, path)
      : await askOrRecall(store, url, 'facts', question, { signal, isFinal: true });
    return facts && { ...facts, path, url };
  }
  return { ...asFolder, isMutable: false, find };
}
