import { existsSync, readdirSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeSafetensors, encodeSafetensors, type Vectors } from '@vtg/core';
import { folderSource, MANIFEST_FILE, type Manifest, readManifest } from '@vtg/core/node';
import { writeWholeFile } from '../../node/write-file.js';

/** File systems take 255 bytes, and the extension and a temporary suffix need some. */
const MOST_NAME_BYTES = 200;

/** A folder that gets one file of features for each video. Each is written atomically. */
export class FeatureFolder {
  constructor(readonly path: string) {
    if (existsSync(path) && !statSync(path).isDirectory())
      throw new Error(`${path} is a file, but features need a folder.`);
  }

  private file(video: string): string {
    if (/[/\\\p{Cc}]/u.test(video) || Buffer.byteLength(video) > MOST_NAME_BYTES) {
      throw new Error(
        `vid ${JSON.stringify(video)} cannot name a file. It must have no slash or control character, and at most ${MOST_NAME_BYTES} bytes.`,
      );
    }
    return join(this.path, `${video}.safetensors`);
  }

  /** What the folder says of its features, or `undefined` if it has none yet. */
  async manifest(): Promise<Manifest | undefined> {
    const names = existsSync(this.path) ? readdirSync(this.path) : [];
    const own = names.find((name) => name.toLowerCase() === MANIFEST_FILE);
    if (own) return readManifest(folderSource(this.path), own);
    const stranger = names.find((name) => /\.(np[yz]|h5|hdf5|safetensors)$/i.test(name));
    if (!stranger) return undefined;
    throw new Error(`${this.path} has ${stranger}, and no ${MANIFEST_FILE} says what made it. Choose another --out.`);
  }

  /** Marks the folder as holding such features, or throws if it holds others. */
  async claim({ encoder, source, step }: Required<Omit<Manifest, 'array'>>): Promise<void> {
    const found = await this.manifest();
    if (!found) {
      const text = `${JSON.stringify({ version: 1, encoder, source, step })}\n`;
      return writeWholeFile(join(this.path, MANIFEST_FILE), text);
    }
    if (found.encoder === encoder && found.step === step && (found.source ?? source).reads === source.reads) return;
    throw new Error(
      `${this.path} holds features from ${found.encoder ?? 'an unnamed encoder'} with a step of ${found.step ?? '?'} s, but these would be from ${encoder} with ${step} s. Choose another --out.`,
    );
  }

  /** The digest of the input that a video's features were made from, or `undefined` if it has no sound file. */
  async sourceOf(video: string): Promise<string | undefined> {
    return readFile(this.file(video))
      .then((bytes) => decodeSafetensors(bytes).metadata.source)
      .catch(() => undefined);
  }

  write(video: string, { values, steps, dim }: Vectors, source: string, duration?: number): Promise<void> {
    const file = this.file(video);
    const bytes = encodeSafetensors(
      { features: { shape: [steps, dim], values } },
      { source, ...(duration && { duration: `${duration}` }) },
    );
    return writeWholeFile(file, bytes);
  }
}
