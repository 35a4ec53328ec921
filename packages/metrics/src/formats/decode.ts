import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { VtgError } from '../error.js';

/** Whether UTF-8 bytes spell U+FFFD themselves. A file may hold it, as it may any character. */
const spellReplacement = (bytes: Uint8Array): boolean =>
  bytes.some((byte, at) => byte === 0xef && bytes[at + 1] === 0xbf && bytes[at + 2] === 0xbd);

/**
 * The text of a file: UTF-8, or UTF-16 if it starts with that byte-order mark, as Excel's "Unicode text" does.
 *
 * @throws A `BAD_INPUT` error that names the first line with other bytes.
 */
export function decodeText(bytes: Uint8Array, { source = 'the file' }: { source?: string } = {}): string {
  const text = legacyHookDecode(bytes);
  const lost = text.indexOf('\uFFFD');
  if (lost < 0 || spellReplacement(bytes)) return text;
  const line = text.slice(0, lost).split(/\r\n?|\n/).length;
  throw new VtgError(
    'BAD_INPUT',
    `${source}, line ${line}: this is not UTF-8 text. Unpack it if it is compressed, or save it as UTF-8.`,
  );
}
