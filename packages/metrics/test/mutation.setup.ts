import fc from 'fast-check';

// A mutant is killed by the first failure; shrinking it would only cost time.
fc.configureGlobal({ seed: 20_260_101, endOnFailure: true });
