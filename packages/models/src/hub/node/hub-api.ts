import type { HubApi } from '../hub-client.js';

/** The hub's API through its own library, which is loaded only when a cached model does not do. */
export const libraryApi: HubApi = {
  async commitOf(connection, name, revision) {
    const { modelInfo } = await import('@huggingface/hub');
    return (await modelInfo({ ...connection, name, revision, additionalFields: ['sha'] })).sha;
  },
  async *listFiles(connection, repo, revision) {
    yield* (await import('@huggingface/hub')).listFiles({ ...connection, repo, revision, recursive: true });
  },
};
