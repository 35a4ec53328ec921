// A module of its own, so that the library is loaded only when the hub's API is called, and a bundle takes only these.
export { listFiles, modelInfo } from '@huggingface/hub';
