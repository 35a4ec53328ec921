import type { IncomingMessage, RequestOptions } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { VtgError } from '@vtg/metrics';
import type { Fetch, Server } from '../server.js';
import type { HubEnvironment } from './environment.js';
import { proxyAgent } from './proxy.js';

const MOST_REDIRECTS = 10;
/** What the hub says of a file when it redirects to the file's bytes. */
const HUB_HEADERS = ['x-repo-commit', 'x-linked-etag', 'x-linked-size'];

/** Node's own `fetch` knows no proxy, and an attempt to connect that it has given up keeps the process alive. */
async function send(url: URL, options: RequestOptions): Promise<IncomingMessage> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const agent = await proxyAgent(url, options.signal);
  return new Promise((resolve, reject) =>
    request(url, { ...options, agent }, resolve)
      .on('error', reject)
      .end(),
  );
}

function responseOf(message: IncomingMessage, method: string, fromHub: ReadonlyMap<string, string>): Response {
  const { statusCode: status = 0 } = message;
  const headers = new Headers();
  for (const [name, value] of Object.entries(message.headers)) headers.set(name, `${value}`);
  // Beside the hub's headers, a CDN's ETag would pass for the file's hash.
  if (fromHub.has('x-repo-commit') && !headers.has('x-repo-commit')) headers.delete('etag');
  for (const [name, value] of fromHub) headers.set(name, value);
  // An object store sends a compressed file as it is, whatever was asked for. These headers then describe that form.
  const isCompressed = headers.get('content-encoding') === 'gzip';
  if (isCompressed) for (const name of ['content-length', 'etag', 'last-modified']) headers.delete(name);
  if (method === 'HEAD' || [204, 205, 304].includes(status)) {
    message.resume();
    return new Response(null, { status, headers });
  }
  // An error reaches whoever reads the body.
  const body = isCompressed ? pipeline(message, createGunzip(), () => undefined) : message;
  return new Response(Readable.toWeb(body) as ReadableStream, { status, headers });
}

/** A `fetch` that obeys the proxy variables, and shows the token to the hub's origin alone. */
function hubFetch(origin: string, token?: string): Fetch {
  return async (address, { method, headers, signal }) => {
    const fromHub = new Map<string, string>();
    let url = new URL(address);
    let authorization = token && { authorization: `Bearer ${token}` };
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      if (url.origin !== origin) authorization = undefined;
      const all = { 'user-agent': 'vtg', 'accept-encoding': 'identity', ...authorization, ...headers };
      const message = await send(url, { method, headers: all, signal });
      const { statusCode: status = 0, headers: answer } = message;
      if (status < 300 || status >= 400 || !answer.location) return responseOf(message, method, fromHub);
      message.resume();
      for (const name of HUB_HEADERS) if (answer[name]) fromHub.set(name, `${answer[name]}`);
      if (method === 'HEAD' && fromHub.has('x-linked-size')) return new Response(null, { headers: [...fromHub] });
      url = new URL(answer.location, url);
    }
    throw new Error('too many redirects');
  };
}

/** The hub, as the user's settings have it. */
export function hubServer(model: string, { endpoint, token, offline, cache, timeouts }: HubEnvironment): Server {
  const url = endpoint.replace(/\/+$/, '');
  const refuse = (why: string): Fetch => {
    return () => Promise.reject(new VtgError('MODEL_UNAVAILABLE', `${model} cannot be downloaded: ${why}`));
  };
  const connect = (): Fetch => {
    if (offline)
      return refuse(`${offline} is set, and the cache ${cache} lacks files of it. Unset ${offline} for one run.`);
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      return refuse("the hub's address, as in HF_ENDPOINT, must be a URL that starts with https:// or http://.");
    if (token && !/^[ -~]+$/.test(token))
      return refuse('the token has characters that no token has. Check HF_TOKEN, or run `hf auth login` again.');
    return hubFetch(new URL(url).origin, token);
  };
  const access = token
    ? 'The token that was sent, from HF_TOKEN or `hf auth login`, must have access to the model.'
    : 'For a gated or private model, set HF_TOKEN or run `hf auth login`.';
  const network = "Check the network and HTTPS_PROXY, name a mirror in HF_ENDPOINT, or give the model's folder.";
  return { model, url, fetch: connect(), timeouts, advice: { access, network } };
}
