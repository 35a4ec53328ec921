import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { DEFAULT_HUB } from '../hub-client.js';
import type { Server } from '../server.js';

/** The user's Hugging Face settings. */
export interface HubEnvironment {
  readonly endpoint: string;
  readonly cache: string;
  readonly token?: string;
  /** The variable that forbids requests, if one does. */
  readonly offline?: string;
  readonly links: boolean;
  readonly timeouts: Server['timeouts'];
}

const isOn = (value = ''): boolean => /^(1|on|yes|true)$/i.test(value);
const seconds = (value?: string): number => (Number(value) > 0 ? Number(value) : 10);

/** Expands `~` and `$NAME`, as `huggingface_hub` does in its paths. */
function expand(path: string): string {
  const inHome = path.replace(/^~(?=$|[/\\])/, homedir);
  return resolve(inHome.replace(/\$(\w+)|\$\{(\w+)\}/g, (all, bare, braced) => process.env[bare ?? braced] ?? all));
}

function readToken(home: string): string | undefined {
  const { HF_TOKEN, HUGGING_FACE_HUB_TOKEN, HF_TOKEN_PATH, HF_HUB_DISABLE_IMPLICIT_TOKEN } = process.env;
  if (isOn(HF_HUB_DISABLE_IMPLICIT_TOKEN)) return undefined;
  const clean = (text = ''): string | undefined => text.replace(/[\r\n]/g, '').trim() || undefined;
  try {
    const path = expand(HF_TOKEN_PATH || join(home, 'token'));
    return clean(HF_TOKEN || HUGGING_FACE_HUB_TOKEN) ?? clean(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Reads the variables that `huggingface_hub` documents. */
export function hubEnvironment(): HubEnvironment {
  const { env } = process;
  const home = expand(env.HF_HOME || join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'huggingface'));
  const offline = env.HF_HUB_OFFLINE ? 'HF_HUB_OFFLINE' : 'TRANSFORMERS_OFFLINE';
  return {
    endpoint: env.HF_ENDPOINT || DEFAULT_HUB,
    cache: expand(env.HF_HUB_CACHE || env.HUGGINGFACE_HUB_CACHE || join(home, 'hub')),
    token: readToken(home),
    offline: isOn(env[offline]) ? offline : undefined,
    links: !isOn(env.HF_HUB_DISABLE_SYMLINKS),
    timeouts: { metadata: seconds(env.HF_HUB_ETAG_TIMEOUT), download: seconds(env.HF_HUB_DOWNLOAD_TIMEOUT) },
  };
}
