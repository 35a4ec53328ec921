import pLimit from 'p-limit';
import { importTransformers } from './transformers.js';

const LOCATION = 'vtg:model';

const inTurn = pLimit(1);

/**
 * Has transformers.js open files that are already here. It takes bytes only from its cache, which is global, so that
 * is replaced until it first asks for one of them. By then it has taken the cache for them all, and no task has passed.
 */
export async function lendBlobs<T>(
  blobs: ReadonlyMap<string, Blob>,
  open: (location: string) => Promise<T>,
): Promise<T> {
  const { env } = await importTransformers();
  return inTurn(async () => {
    const { useCustomCache, customCache, allowLocalModels } = env;
    const restore = (): void => {
      if (env.customCache === cache) Object.assign(env, { useCustomCache, customCache, allowLocalModels });
    };
    const cache = {
      async match(key: string): Promise<Response | undefined> {
        const blob = key.startsWith(LOCATION) && blobs.get(key.slice(LOCATION.length).replace(/^\/+/, ''));
        if (!blob) return undefined;
        restore();
        return new Response(blob);
      },
      put: async (): Promise<void> => undefined,
    };
    Object.assign(env, { useCustomCache: true, customCache: cache, allowLocalModels: true });
    try {
      return await open(LOCATION);
    } finally {
      restore();
    }
  });
}
