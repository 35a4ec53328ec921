// Whether a wasm memory is shared is one bit of the module that defines or imports it. No code depends on that bit, so
// one file serves both cases.

const HEADER_BYTES = 8;
const [HAS_MAXIMUM, IS_SHARED] = [1, 2];

/** The section that declares a module's one memory, and the bytes in it before that memory's flags. */
const DECLARATIONS = {
  defined: { section: 5, before: '\x01' },
  imported: { section: 2, before: '\x01\x03env\x06memory\x02' },
};

/** Where the contents of a section begin. */
function findSection(module: Uint8Array, wanted: number): number {
  for (let at = HEADER_BYTES; at < module.length; ) {
    const section = module[at++];
    let length = 0;
    for (let scale = 1, more = true; more; scale *= 128) {
      length += (module[at] & 127) * scale;
      more = module[at++] > 127;
    }
    if (section === wanted) return at;
    at += length;
  }
  return module.length;
}

/** A copy of a wasm module whose memory is shared. */
export function withSharedMemory(module: Uint8Array, memory: keyof typeof DECLARATIONS): Uint8Array<ArrayBuffer> {
  const { section, before } = DECLARATIONS[memory];
  const start = findSection(module, section);
  const flags = start + before.length;
  if (String.fromCharCode(...module.subarray(start, flags)) !== before || module[flags] !== HAS_MAXIMUM) {
    throw new TypeError(`The wasm module has no single ${memory} memory with a maximum.`);
  }
  const copy = new Uint8Array(module);
  copy[flags] |= IS_SHARED;
  return copy;
}

/** A page that is not isolated has no `SharedArrayBuffer` to compare with. */
export const isShared = ({ buffer }: WebAssembly.Memory): boolean =>
  (buffer as ArrayBufferLike)[Symbol.toStringTag] === 'SharedArrayBuffer';
