/// <reference path="./crc32c.d.ts" />
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import CRC32C from 'crc-32/crc32c.js';

// TensorBoard's format: `Event` messages (tensorboard/compat/proto/event.proto and summary.proto), each in a TFRecord.

const EVENT = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 };
const SUMMARY = { value: 1 };
const VALUE = { tag: 1, simpleValue: 2 };

/** Numbers that are logged together. */
export interface ScalarEvent {
  /** In seconds since 1970. */
  readonly time: number;
  readonly step: number;
  readonly scalars: readonly (readonly [tag: string, value: number])[];
}

function maskedCrc(bytes: Uint8Array): number {
  const crc = CRC32C.buf(bytes);
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
}

/** A message between its length and the checksums of both. */
function toRecord(message: Uint8Array): Uint8Array {
  const record = new Uint8Array(message.length + 16);
  const view = new DataView(record.buffer);
  view.setBigUint64(0, BigInt(message.length), true);
  view.setUint32(8, maskedCrc(record.subarray(0, 8)), true);
  record.set(message, 12);
  view.setUint32(12 + message.length, maskedCrc(message), true);
  return record;
}

const eventAt = (time: number): BinaryWriter => new BinaryWriter().tag(EVENT.wallTime, WireType.Bit64).double(time);

/** The record that a file starts with. */
export function encodeHeader(time: number): Uint8Array {
  return toRecord(eventAt(time).tag(EVENT.fileVersion, WireType.LengthDelimited).string('brain.Event:2').finish());
}

export function encodeEvent({ time, step, scalars }: ScalarEvent): Uint8Array {
  const writer = eventAt(time).tag(EVENT.step, WireType.Varint).int64(step);
  writer.tag(EVENT.summary, WireType.LengthDelimited).fork();
  for (const [tag, value] of scalars) {
    writer.tag(SUMMARY.value, WireType.LengthDelimited).fork();
    writer.tag(VALUE.tag, WireType.LengthDelimited).string(tag);
    writer.tag(VALUE.simpleValue, WireType.Bit32).float(Math.fround(value)).join();
  }
  return toRecord(writer.join().finish());
}
