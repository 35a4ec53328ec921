import { useEffect, useState } from 'preact/hooks';

export interface Outcome<T> {
  readonly value?: T;
  readonly error?: string;
}

/** The outcome of `work`, which runs again when an input changes. The last outcome stays until the newest is there. */
export function useAsync<T>(work: () => Promise<T>, inputs: readonly unknown[]): Outcome<T> {
  const [outcome, setOutcome] = useState<Outcome<T>>({});
  useEffect(() => {
    let isNewest = true;
    work().then(
      (value) => isNewest && setOutcome({ value }),
      (error: Error) => isNewest && setOutcome({ error: error.message }),
    );
    return () => {
      isNewest = false;
    };
  }, inputs);
  return outcome;
}
