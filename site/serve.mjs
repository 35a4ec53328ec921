// Serves the built site on this machine, with the headers that give the playground its threads.
import { preview } from 'vite';
import { ISOLATION_HEADERS } from './isolation.mjs';

const server = await preview({
  root: import.meta.dirname,
  configFile: false,
  appType: 'mpa',
  preview: { headers: ISOLATION_HEADERS },
});
server.printUrls();
