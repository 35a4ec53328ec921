// `node find.mjs PATH`: searches the sample video with the default model, by the command that `vtg demo` ends with.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

assert.throws(() => createRequire(import.meta.url).resolve('@huggingface/transformers'), { code: 'MODULE_NOT_FOUND' });

// npx must not turn to a registry.
const env = { ...process.env, VTG_CACHE: 'cache', npm_config_yes: 'false' };
const run = (command) => execSync(command, { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

const [command] = /npx vtg find .*/.exec(run('npx vtg demo --out demo'));
assert.equal(command.split(' ')[3], process.argv[2]);
const { moments } = JSON.parse(run(`${command} --json`));
const [{ start, end }] = moments;
assert.ok(Math.abs(start - 16) <= 1 && Math.abs(end - 22) <= 1, `The rabbit is at 16-22 s: ${JSON.stringify(moments)}`);
assert.match(readFileSync('report.html', 'utf8'), /data:image\//);
console.log(`${command}: ${start}-${end} s`);
