import { VtgError } from '@vtg/metrics';
import type { LibraryHandle } from 'koffi';

/** Open MPI 3, 4 and 5 share this binary interface. */
const LIBRARY_NAMES =
  process.platform === 'darwin' ? ['libmpi.40.dylib', '/opt/homebrew/lib/libmpi.40.dylib'] : ['libmpi.so.40'];

/** The values that Open MPI's `mpi.h` gives these. */
const [MPI_IN_PLACE, MPI_STATUS_IGNORE, MPI_THREAD_FUNNELED] = [1n, null, 1];

/** The few calls of Open MPI that training needs, on `MPI_COMM_WORLD`. */
export interface MpiLibrary {
  /** Gives this process's place among the ranks. */
  init(): { rank: number; size: number };
  /** Starts to sum the values in place. The function that it gives moves that on, and tells whether it is done. */
  startSum(values: Float32Array | Int32Array): () => boolean;
  finalize(): void;
}

async function loadLibrary(): Promise<LibraryHandle> {
  const { default: koffi } = await import('koffi').catch((cause) => {
    throw new VtgError(
      'SETUP',
      'the package koffi, which binds MPI, is missing. Install it with: npm install koffi@3',
      {
        cause,
      },
    );
  });
  let cause: unknown;
  const names = process.env.VTG_MPI_LIBRARY ? [process.env.VTG_MPI_LIBRARY] : LIBRARY_NAMES;
  for (const name of names) {
    try {
      // Open MPI's plug-ins look for its symbols among the global ones.
      const library = koffi.load(name, { global: true });
      library.symbol('ompi_mpi_comm_world');
      return library;
    } catch (error) {
      cause = error;
    }
  }
  throw new VtgError(
    'SETUP',
    `${names[0]} cannot be loaded as Open MPI's library. Install Open MPI (apt install openmpi-bin, or brew install open-mpi), or set VTG_MPI_LIBRARY to the library's path.`,
    { cause },
  );
}

/** Binds the system's Open MPI. Throws what to install, if it or the binding is missing. */
export async function bindMpi(): Promise<MpiLibrary> {
  const library = await loadLibrary();
  const bind = (name: string, parameters: string): ((...values: unknown[]) => void) => {
    const call = library.func(`int ${name}(${parameters})`);
    return (...values) => {
      const code = call(...values);
      if (code !== 0) throw new VtgError('SETUP', `${name} failed with the code ${code}.`);
    };
  };
  // Open MPI's handles are the addresses of these variables.
  const [world, sum, float, int] = ['comm_world', 'op_sum', 'float', 'int32_t'].map((name) =>
    library.symbol(`ompi_mpi_${name}`),
  );
  const initThread = bind('MPI_Init_thread', 'void *, void *, int, int *');
  const [rankOf, sizeOf] = ['MPI_Comm_rank', 'MPI_Comm_size'].map((name) => bind(name, 'void *, int *'));
  const allReduce = bind('MPI_Iallreduce', 'void *, void *, int, void *, void *, void *, void *');
  const test = bind('MPI_Test', 'void *, int *, void *');
  // koffi passes a typed array as a pointer to its memory, so C can write to it.
  const [request, answer] = [new BigUint64Array(1), new Int32Array(1)];
  const ask = (call: () => void): number => {
    call();
    return answer[0];
  };
  return {
    init() {
      initThread(null, null, MPI_THREAD_FUNNELED, answer);
      return { rank: ask(() => rankOf(world, answer)), size: ask(() => sizeOf(world, answer)) };
    },
    startSum(values) {
      allReduce(MPI_IN_PLACE, values, values.length, values instanceof Int32Array ? int : float, sum, world, request);
      return () => ask(() => test(request, answer, MPI_STATUS_IGNORE)) !== 0;
    },
    finalize: bind('MPI_Finalize', ''),
  };
}
