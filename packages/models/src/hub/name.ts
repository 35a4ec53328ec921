import { VtgError } from '@vtg/metrics';

const NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.+-]*(?:\/\w[\w.+-]*)*))?$/;
const DATA_FILE = /\.(txt|vec|tsv|csv|bin|gz|zip|jsonl?|np[yz]|h5|hdf5|onnx|safetensors)$/i;

/** A model on the hub, and one of its branches, tags or commits. */
export interface ModelName {
  readonly repo: string;
  readonly revision: string;
}

/**
 * Whether text has the form `owner/model` or `owner/model@revision`, and does not end as a data file does (`.txt`,
 * `.vec`, ...). It looks at the text alone. In Node, a path that exists comes first.
 */
export function isModelName(text: string): boolean {
  return NAME.test(text) && !DATA_FILE.test(text);
}

export const isCommit = (text: unknown): text is string => typeof text === 'string' && /^[0-9a-f]{40}$/.test(text);

/** Splits text that {@link isModelName} accepts. */
export function parseName(text: string): ModelName {
  const [repo, revision = 'main'] = text.split('@');
  return { repo, revision: isCommit(revision.toLowerCase()) ? revision.toLowerCase() : revision };
}

/** Refuses a path that could lead out of the model's folder. A model's own files name others, so none is trusted. */
export function checkPath(path: string): string {
  if (path.split('/').some((part) => /^[. ]*$|[\\:\0]/.test(part)))
    throw new VtgError('MODEL_UNAVAILABLE', `${JSON.stringify(path)} is not the path of a file inside a model.`);
  return path;
}

export const encodePath = (path: string): string => checkPath(path).split('/').map(encodeURIComponent).join('/');
