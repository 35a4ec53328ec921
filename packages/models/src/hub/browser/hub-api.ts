import type { HubApi } from '../hub-client.js';

/** The hub's API, called directly. esbuild cannot bundle `@huggingface/hub` for a browser: it takes the build for Node. */
export const directApi: HubApi = {
  async commitOf({ hubUrl, fetch }, repo, revision) {
    const response = await fetch(`${hubUrl}/api/models/${repo}/revision/${encodeURIComponent(revision)}`);
    return response.ok ? (await response.json()).sha : undefined;
  },
  async *listFiles({ hubUrl, fetch }, repo, commit) {
    let page: string | undefined = `${hubUrl}/api/models/${repo}/tree/${commit}?recursive=true&expand=false`;
    while (page) {
      const response: Response = await fetch(page);
      if (!response.ok) throw new Error(`status ${response.status}`);
      yield* await response.json();
      page = /<([^>]+)>;\s*rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
    }
  },
};
