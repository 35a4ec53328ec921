/*! Holds the SIMD build of @tensorflow/tfjs-backend-wasm. Copyright Google LLC. Apache License 2.0. */
import bytes from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm';

/** tfjs's wasm file. Its bytes are built into this module, so that an app serves nothing for it. */
export const tfjsWasm = bytes;
