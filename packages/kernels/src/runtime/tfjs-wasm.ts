/*! Holds the SIMD build of @tensorflow/tfjs-backend-wasm. Copyright Google LLC. Apache License 2.0. */
import bytes from '@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm';

/** A URL of tfjs's wasm file. Its bytes are built into this module, so that an app serves nothing for it. */
export const tfjsWasmUrl = (): string => URL.createObjectURL(new Blob([bytes], { type: 'application/wasm' }));
