import { elementsAt, type FileBytes, type ParseHeader, peek, sizeOf } from './elements.js';

const [SEGMENT, TRACKS, TRACK_ENTRY, TRACK_TYPE] = [0x18538067, 0x1654ae6b, 0xae, 0x83];
const SUBTITLE_TYPE = 17;

/** An ID and a size, each of which tells its own width by its leading zeros (RFC 8794, section 4). */
const parseHeader: ParseHeader<number> = (head, at) => {
  const widthAt = (place: number): number => Math.clz32(head.getUint8(place)) - 23;
  const idWidth = widthAt(0);
  const width = widthAt(idWidth);
  if (idWidth > 4 || width > 8) return undefined;
  let size = head.getUint8(idWidth) & (0xff >> width);
  for (let byte = 1; byte < width; byte++) size = size * 256 + head.getUint8(idWidth + byte);
  const start = at + idWidth + width;
  return { id: head.getUint32(0) >>> (32 - 8 * idWidth), start, end: start + size };
};

/** Whether a file is Matroska or WebM, and has all the bytes that its header promises. */
export async function isWholeMatroska(file: FileBytes): Promise<boolean> {
  for await (const { end } of elementsAt(file, parseHeader, [SEGMENT])) return end <= sizeOf(file);
  return false;
}

/** Whether a Matroska or WebM file has a track of subtitles. */
export async function hasMatroskaSubtitles(file: FileBytes): Promise<boolean> {
  for await (const tracks of elementsAt(file, parseHeader, [SEGMENT, TRACKS])) {
    for await (const { end } of elementsAt(file, parseHeader, [TRACK_ENTRY, TRACK_TYPE], tracks))
      if ((await peek(file, end - 1)).getUint8(0) === SUBTITLE_TYPE) return true;
    return false;
  }
  return false;
}
