import { readFileSync, writeFileSync } from 'node:fs';

/** The records of a JSON Lines file. `check` throws for a bad one. */
export function readRecords(path, check = () => {}) {
  const lines = readFileSync(path, 'utf8').split('\n');
  return lines.flatMap((line, i) => {
    if (line.trim() === '') return [];
    try {
      const record = JSON.parse(line);
      check(record);
      return [record];
    } catch (cause) {
      const fault = cause instanceof SyntaxError ? 'this is not JSON.' : cause.message;
      throw new Error(`${path}, line ${i + 1}: ${fault}`, { cause });
    }
  });
}

export function writeRecords(path, records) {
  writeFileSync(path, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}
