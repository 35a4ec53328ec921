import { useEffect, useMemo, useState } from 'preact/hooks';

export interface Outcome<T> {
  readonly value?: T;
  readonly error?: string;
  /** Whether the work is under way. `value` and `error` are then those of earlier inputs. */
  readonly isPending: boolean;
}

/** The outcome of `work`, which runs again when an input changes. The last outcome stays until the newest is there. */
export function useAsync<T>(work: () => Promise<T>, inputs: readonly unknown[]): Outcome<T> {
  const run = useMemo(() => ({}), inputs);
  const [last, setLast] = useState<{ run?: object; value?: T; error?: string }>({});
  useEffect(() => {
    let isNewest = true;
    work().then(
      (value) => isNewest && setLast({ run, value }),
      (error: Error) => isNewest && setLast({ run, error: error.message }),
    );
    return () => {
      isNewest = false;
    };
  }, [run]);
  return { value: last.value, error: last.error, isPending: last.run !== run };
}

/** An outcome without what is left of earlier inputs. */
export const current = <T>(outcome: Outcome<T>): Outcome<T> => (outcome.isPending ? { isPending: true } : outcome);
