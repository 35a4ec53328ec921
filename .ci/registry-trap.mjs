// `node registry-trap.mjs LOG`: a registry that has nothing, and writes down what it is asked for. It prints its URL.
import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';

const server = createServer((request, response) => {
  appendFileSync(process.argv[2], `${decodeURIComponent(request.url)}\n`);
  response.writeHead(404).end();
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/`));
