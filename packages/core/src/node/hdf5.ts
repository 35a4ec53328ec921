import { VtgError } from '@vtg/metrics';
import type { FileSource } from '../contracts.js';
import type { ArrayFile } from '../io/array-file.js';
import { BYTES_PER_FLOAT, decodeFloats } from '../io/floats.js';
import { storedFloatType } from './hdf5-float-type.js';

/** Opens an HDF5 file. Only the datasets that are asked for are read from disk. */
export async function openHdf5(source: FileSource, fileName: string): Promise<ArrayFile> {
  const { Dataset, File, ready } = await import('h5wasm/node');
  const library = await ready;
  library.activate_throwing_error_handler();
  // The library's messages are C stack traces.
  const guarded = <T>(work: () => T): T => {
    try {
      return work();
    } catch (cause) {
      const filter = /filter/i.test((cause as Error).message);
      const fault = filter
        ? 'it uses a compression other than gzip, or is damaged'
        : 'the file is truncated, damaged or not HDF5';
      throw new VtgError('BAD_INPUT', `${fault}.`, { cause });
    }
  };
  const file = guarded(() => new File(source.locate(fileName), 'r'));
  const paths = guarded(() => file.paths());
  const groups = new Set(paths.map((name) => name.slice(0, Math.max(name.lastIndexOf('/'), 0))));

  return {
    names: paths.filter((name) => !groups.has(name)),
    close: () => void file.close(),
    async read(name) {
      const dataset = guarded(() => file.get(name));
      if (!(dataset instanceof Dataset)) return undefined;
      const { type: typeClass, size, shape, total_size: count } = dataset.metadata;
      if (typeClass !== library.H5T_class_t.H5T_FLOAT.value || !shape) return undefined;
      const type = await storedFloatType(source, fileName, guarded(() => dataset.create_reference()).ref_data);
      if (!type || BYTES_PER_FLOAT[type] !== size) {
        throw new VtgError(
          'UNSUPPORTED',
          `${name} holds ${8 * size}-bit floats of an unusual layout. Save it as float32.`,
        );
      }
      // `dataset.value` would refuse float16. The bytes come little-endian, however they are stored.
      const address = count * size < 2 ** 30 ? library._malloc(count * size + 1) : 0;
      if (!address) throw new VtgError('TOO_LARGE', `${name} is larger than the 1 GB that can be read at once.`);
      try {
        guarded(() => library.get_dataset_data(file.file_id, dataset.path, null, null, null, BigInt(address)));
        return {
          shape,
          values: decodeFloats(library.HEAPU8.subarray(address, address + count * size), type),
        };
      } finally {
        library._free(address);
      }
    },
  };
}
