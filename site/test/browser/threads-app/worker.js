import { probe } from './probe.js';

probe().then((seen) => postMessage(seen), reportError);
