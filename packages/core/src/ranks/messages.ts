// What ranks tell each other is JSON, which here also keeps the numbers that are not finite.

const NUMBER = '\0number';

export function encodeMessage(value: unknown): Uint8Array {
  const replace = (_: string, item: unknown): unknown =>
    typeof item === 'number' && !Number.isFinite(item) ? { [NUMBER]: String(item) } : item;
  return new TextEncoder().encode(JSON.stringify({ value }, replace));
}

export function decodeMessage<T>(bytes: Uint8Array): T {
  const revive = (_: string, item?: Record<string, unknown>): unknown => (item?.[NUMBER] ? Number(item[NUMBER]) : item);
  return JSON.parse(new TextDecoder().decode(bytes), revive).value;
}

/** Whether a value arrives as it was sent. */
export function isPlainData(value: unknown): boolean {
  if (value === null || ['undefined', 'boolean', 'number', 'string'].includes(typeof value)) return true;
  if (Array.isArray(value)) return value.every((item) => item !== undefined && isPlainData(item));
  return Object.getPrototypeOf(value) === Object.prototype && Object.values(value as object).every(isPlainData);
}
