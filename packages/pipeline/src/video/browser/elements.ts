export type FileBytes = Blob | Uint8Array;

/** An element of Matroska or a box of MP4. `start` and `end` are the places of its contents in the file. */
export interface Element<Id> {
  readonly id: Id;
  readonly start: number;
  readonly end: number;
}

/** Reads the header of the element at a place, given the bytes from there on. */
export type ParseHeader<Id> = (head: DataView, at: number) => Element<Id> | undefined;

/** No header is longer, in bytes. */
const HEADER_BYTES = 16;

/** What is looked for is near the start of its parent, while a file may have a million elements. */
const MOST_SIBLINGS = 256;

export const sizeOf = (file: FileBytes): number => ('size' in file ? file.size : file.length);

/** The 16 bytes from a place on. Those past the file's end are zeros. */
export async function peek(file: FileBytes, at: number): Promise<DataView> {
  const head = new Uint8Array(HEADER_BYTES);
  const end = at + HEADER_BYTES;
  head.set('size' in file ? new Uint8Array(await file.slice(at, end).arrayBuffer()) : file.subarray(at, end));
  return new DataView(head.buffer);
}

/** The elements that a path of IDs leads to, from the top of the file or from `parent`. */
export async function* elementsAt<Id>(
  file: FileBytes,
  parse: ParseHeader<Id>,
  [id, ...rest]: readonly Id[],
  parent = { start: 0, end: sizeOf(file) },
): AsyncGenerator<Element<Id>> {
  const end = Math.min(parent.end, sizeOf(file));
  for (let at = parent.start, count = 0; at < end && count < MOST_SIBLINGS; count++) {
    const element = parse(await peek(file, at), at);
    if (!element) return;
    if (element.id === id) yield* rest.length > 0 ? elementsAt(file, parse, rest, element) : [element];
    at = element.end;
  }
}
