import { VtgError } from '@vtg/metrics';

/** The part of `fetch` that is used here. It follows redirects. */
export type Fetch = (
  url: string,
  init: { method: string; headers?: Record<string, string>; signal: AbortSignal },
) => Promise<Response>;

/** A hub, a mirror or a served folder, as it is asked for one model. */
export interface Server {
  /** The model's name, for messages. */
  readonly model: string;
  /** With no slash at its end. */
  readonly url: string;
  readonly fetch: Fetch;
  /** How many seconds of silence end a request for facts, and one for a file's bytes. */
  readonly timeouts: { readonly metadata: number; readonly download: number };
  /** What the user can do about each kind of failure. It differs between Node and a browser. */
  readonly advice: { readonly network: string; readonly access: string };
}

/** How long an answer is waited for. */
export interface Patience {
  readonly signal?: AbortSignal;
  /** Where the cache can stand in for the answer, there is one try of at most this many seconds. */
  readonly deadline?: number;
}

/** The `deadline` for asking whether a cached copy is still the latest. */
export const FRESHNESS_DEADLINE = 1.5;
const LONGEST_TIMER = 2 ** 31 - 1;
const LONGEST_RETRY_AFTER = 30;
/** Seconds before each further try of a request for facts. */
const METADATA_PAUSES = [0.2, 0.8];

/** A failure that another try may not meet. */
export class TransientError extends VtgError {
  constructor(
    message: string,
    /** The seconds that the server asked to be left alone for. */
    readonly retryAfter = 0,
    options?: ErrorOptions,
  ) {
    super('MODEL_UNAVAILABLE', message, options);
  }
}

const cannot = ({ model }: Server, why: string): string => `${model} cannot be downloaded: ${why}`;
export const unavailable = (server: Server, why: string): VtgError =>
  new VtgError('MODEL_UNAVAILABLE', cannot(server, why));

/** The server's address, without any password in it. */
export const addressOf = ({ url }: Server): string => url.replace(/\/\/[^/]*@/, '//');

export function unreachable(server: Server, cause: unknown): VtgError {
  if (cause instanceof VtgError) return cause;
  const { message, code } = Object(cause) as Error & { code?: string };
  const why = `the connection to ${addressOf(server)} failed (${message || code}). ${server.advice.network}`;
  return new TransientError(cannot(server, why), 0, { cause });
}

export const webPage = (server: Server, path: string): VtgError =>
  unavailable(
    server,
    `${addressOf(server)} sent a web page in place of ${path}. Check that address, and whether the network wants you to sign in.`,
  );

export const noSuchFile = (model: string, path: string): VtgError =>
  new VtgError('MODEL_UNAVAILABLE', `${model} has no file ${path}.`);

export const isWebPage = ({ headers }: Response): boolean => /html/i.test(headers.get('content-type') ?? '');

/** The error for a response that is no success. */
export function refusal(server: Server, { status, headers }: Response): VtgError {
  const [address, { access }] = [addressOf(server), server.advice];
  const code = headers.get('x-error-code');
  if (status === 408 || status === 429 || status >= 500) {
    const why = `${address} is ${status === 429 ? 'limiting requests' : 'failing'} (status ${status}). Try again later.`;
    return new TransientError(cannot(server, why), Number(headers.get('retry-after')) || 0);
  }
  if (code === 'GatedRepo')
    return unavailable(server, `it is gated. Accept its terms at ${address}/${server.model.split('@')[0]}. ${access}`);
  if (code === 'RevisionNotFound')
    return unavailable(server, `${address} has no such branch, tag or commit of it. Check what follows the @.`);
  if (status === 401 && /invalid credentials/i.test(headers.get('x-error-message') ?? ''))
    return unavailable(server, `${address} does not accept the token, which may have expired. ${access}`);
  if (status === 407) return unavailable(server, `the proxy wants a password (status 407). ${server.advice.network}`);
  if (![401, 403, 404].includes(status)) return unavailable(server, `${address} answered with status ${status}.`);
  // The hub does not tell a private model from one that is not there.
  const what = server.model.includes('@') ? 'model or revision' : 'model';
  return unavailable(
    server,
    `${address} has no such ${what}, or it is private (status ${status}). Check the name. ${access}`,
  );
}

/** Waits for a step of a request, and aborts the request if that takes over `seconds`. */
export async function within<T>(seconds: number, request: AbortController, step: Promise<T>): Promise<T> {
  const expire = (): void => request.abort(new Error(`no answer for ${seconds} s`));
  const timer = setTimeout(expire, Math.min(seconds * 1000, LONGEST_TIMER));
  try {
    return await step;
  } catch (error) {
    throw request.signal.aborted ? request.signal.reason : error;
  } finally {
    clearTimeout(timer);
  }
}

export const eitherSignal = (request: AbortController, signal?: AbortSignal): AbortSignal =>
  signal ? AbortSignal.any([request.signal, signal]) : request.signal;

export async function pause(seconds: number, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, seconds * 1000);
    signal?.addEventListener('abort', end);
  });
  signal?.throwIfAborted();
}

/** Pauses before another try. Throws `error` if it is a lasting one, or if there are no `seconds` as no try is left. */
export async function backOff(error: VtgError, seconds: number | undefined, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  if (!(error instanceof TransientError) || seconds === undefined || error.retryAfter > LONGEST_RETRY_AFTER)
    throw error;
  await pause(Math.max(seconds, error.retryAfter), signal);
}

/** Makes a request whose answer is small, and tries again after a transient failure. The answer is read whole. */
export async function ask(server: Server, method: 'GET' | 'HEAD', url: string, patience: Patience): Promise<Response> {
  const { signal, deadline } = patience;
  const seconds = Math.min(server.timeouts.metadata, deadline ?? Infinity);
  for (let tries = 0; ; tries++) {
    const request = new AbortController();
    const exchange = async (): Promise<Response> => {
      const response = await server.fetch(url, { method, signal: eitherSignal(request, signal) });
      const body = await response.arrayBuffer();
      const error = response.ok ? undefined : refusal(server, response);
      if (error instanceof TransientError) throw error;
      return new Response(body.byteLength > 0 ? body : null, { status: response.status, headers: response.headers });
    };
    try {
      return await within(seconds, request, exchange());
    } catch (cause) {
      await backOff(unreachable(server, cause), deadline ? undefined : METADATA_PAUSES[tries], signal);
    }
  }
}
