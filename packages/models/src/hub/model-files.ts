import type { FileSource } from '@vtg/core';
import type { Machine } from '../weights/machine.js';

/**
 * The files of one pretrained model at one revision: on the hub, in a folder or on a server. Paths are relative to the
 * model's root, with forward slashes. `read` downloads a file that is not here yet.
 */
export interface ModelFiles extends FileSource {
  /** What opens these very files again: `owner/model@commit`, a folder's absolute path, or a URL. */
  readonly location: string;
  /** In Node, the folder that holds the files which have been downloaded. */
  readonly folder?: string;
  /** @internal In Node. */
  readonly machine?: Machine;
  /** Whether the model has such a file. */
  has(path: string): Promise<boolean>;
  /** A file's SHA-256, in hexadecimal. The hub states it for weights, so they are not downloaded for this. */
  sha256(path: string): Promise<string>;
  /** Downloads those of these files that are not here yet, under one progress total, and checks them. */
  download(paths: readonly string[], signal?: AbortSignal): Promise<void>;
}

/** How far a download has come. */
export interface DownloadProgress {
  /** The model's name. */
  readonly model: string;
  /** In bytes, over all the files of this download. */
  readonly done: number;
  readonly total: number;
}

/** How a model's files are opened. */
export interface ModelFilesOptions {
  /** Called as bytes arrive. It is not called for files that are already here. */
  readonly onDownload?: (progress: DownloadProgress) => void;
  /** The hub, or a mirror, that names are looked up on. Default: `HF_ENDPOINT` in Node, or else the Hugging Face hub. */
  readonly hub?: string;
  /** In Node, vtg's cache folder, for converted weights and the hashes of files. Downloads go to the Hugging Face cache. */
  readonly cache?: string;
  /** In Node, told when converted weights cannot be kept in that folder. */
  readonly onWarning?: (message: string) => void;
  /** Stops the opening. Each `download` takes a signal of its own. */
  readonly signal?: AbortSignal;
}
