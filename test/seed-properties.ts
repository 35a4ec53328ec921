import fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.VTG_TEST_SEED ?? 20_260_101) });
