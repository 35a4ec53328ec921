/** The response headers that make a page cross-origin isolated, so that the wasm kernels may use threads. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** The same for the playground, as the `_headers` file that Netlify and Cloudflare Pages read. */
export const HEADERS_FILE = `/playground/*\n${Object.entries(ISOLATION_HEADERS)
  .map(([name, value]) => `  ${name}: ${value}\n`)
  .join('')}`;
