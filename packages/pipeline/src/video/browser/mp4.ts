import { elementsAt, type FileBytes, type ParseHeader, peek } from './elements.js';

const codeAt = (head: DataView, at: number): string => String.fromCharCode(...new Uint8Array(head.buffer, at, 4));

/** A size and a type. The size 1 means that one of 64 bits follows, and 0 that the box runs to the file's end. */
const parseHeader: ParseHeader<string> = (head, at) => {
  const stated = head.getUint32(0);
  const [width, size] = stated === 1 ? [16, Number(head.getBigUint64(8))] : [8, stated || Number.POSITIVE_INFINITY];
  return size < width ? undefined : { id: codeAt(head, 4), start: at + width, end: at + size };
};

/** Whether an MP4 or QuickTime file has a track of subtitles. */
export async function hasMp4Subtitles(file: FileBytes): Promise<boolean> {
  for await (const movie of elementsAt(file, parseHeader, ['moov'])) {
    // The titles of chapters are a track of the kind `text` too.
    const hasChapters = !(await elementsAt(file, parseHeader, ['trak', 'tref', 'chap'], movie).next()).done;
    const kinds = ['sbtl', 'subt', ...(hasChapters ? [] : ['text'])];
    for await (const { start } of elementsAt(file, parseHeader, ['trak', 'mdia', 'hdlr'], movie))
      if (kinds.includes(codeAt(await peek(file, start), 8))) return true;
    return false;
  }
  return false;
}
