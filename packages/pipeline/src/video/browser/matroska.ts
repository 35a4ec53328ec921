const [EBML, SEGMENT] = [0x1a45dfa3, 0x18538067];
const HEAD_BYTES = 256;

/** Where the element at `at` ends, if it has this ID and states its size (RFC 8794, section 4). */
function endOf(head: DataView, at: number, id: number): number | undefined {
  if (at + 12 > head.byteLength || head.getUint32(at) !== id) return undefined;
  const width = Math.clz32(head.getUint8(at + 4)) - 23;
  if (width > 8) return undefined;
  let size = head.getUint8(at + 4) & (0xff >> width);
  for (let byte = 1; byte < width; byte++) size = size * 256 + head.getUint8(at + 4 + byte);
  return at + 4 + width + size;
}

/** Whether a file is Matroska or WebM, and has all the bytes that its header promises. */
export async function isWholeMatroska(source: Blob | Uint8Array): Promise<boolean> {
  const isBlob = 'size' in source;
  const bytes = isBlob
    ? await source.slice(0, HEAD_BYTES).arrayBuffer()
    : new Uint8Array(source.subarray(0, HEAD_BYTES)).buffer;
  const head = new DataView(bytes);
  const segment = endOf(head, 0, EBML);
  const end = segment && endOf(head, segment, SEGMENT);
  return end !== undefined && end <= (isBlob ? source.size : source.length);
}
