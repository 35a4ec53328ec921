// Counts what is asked of WebGPU, at its own API, so that nothing in vtg or tfjs can escape the count.

const sizeOfWrite = (_buffer, _at, data, offset = 0, size) =>
  (data.BYTES_PER_ELEMENT ?? 1) * (size ?? (data.length ?? data.byteLength) - offset);

/** What `work` asked of any device: `dispatches`, `copies`, `submissions`, `uploadedBytes`, `reads` and `buffers`. */
export async function countDeviceCalls(work) {
  const counts = { dispatches: 0, copies: 0, submissions: 0, uploadedBytes: 0, reads: 0, buffers: 0 };
  const watched = [
    [GPUComputePassEncoder, 'dispatchWorkgroups', () => counts.dispatches++],
    [GPUCommandEncoder, 'copyBufferToBuffer', () => counts.copies++],
    [GPUQueue, 'submit', () => counts.submissions++],
    [GPUQueue, 'writeBuffer', (...args) => (counts.uploadedBytes += sizeOfWrite(...args))],
    [GPUBuffer, 'mapAsync', () => counts.reads++],
    [
      GPUDevice,
      'createBuffer',
      ({ size, mappedAtCreation }) => {
        counts.buffers++;
        if (mappedAtCreation) counts.uploadedBytes += size;
      },
    ],
  ];
  const restorers = watched.map(([{ prototype }, name, note]) => {
    const original = prototype[name];
    prototype[name] = function (...args) {
      note(...args);
      return original.apply(this, args);
    };
    return () => (prototype[name] = original);
  });
  try {
    await work();
    return counts;
  } finally {
    for (const restore of restorers) restore();
  }
}
