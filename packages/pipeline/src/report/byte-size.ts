const UNITS = [
  { name: 'GB', bytes: 1e9 },
  { name: 'MB', bytes: 1e6 },
  { name: 'kB', bytes: 1e3 },
];

/** A number of bytes for people, such as `1.25 GB`. */
export function byteSize(bytes: number): string {
  const unit = UNITS.find((one) => bytes >= one.bytes) ?? { name: 'bytes', bytes: 1 };
  return `${Number((bytes / unit.bytes).toPrecision(3))} ${unit.name}`;
}
