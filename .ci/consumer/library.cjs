// `node library.cjs`, in a project with vtg alone: installs what `vtg library` asks for, and then uses a library.
const assert = require('node:assert/strict');
const { execSync, spawnSync } = require('node:child_process');
const { writeFileSync } = require('node:fs');

process.env.VTG_CACHE = 'cache';
const vtg = (line) =>
  spawnSync('node_modules/.bin/vtg', `library ${line} --db my-library`.split(' '), { encoding: 'utf8' });

writeFileSync('talk.srt', '1\n00:00:00,000 --> 00:00:02,000\nA person sits down.\n');
const add = () => vtg('add talk.srt --id talk --no-frames --text bert --queue');
execSync(/npm install .*/.exec(add().stderr)[0], { stdio: 'inherit' });
assert.equal(add().stdout, 'Videos added: 0; queued: 1.\n');

async function main() {
  const library = await require('@vtg/library').openLibrary({ db: 'my-library' });
  await library.work({ untilEmpty: true });
  const [{ video, text }] = await library.find('a person');
  assert.deepEqual([video, text], ['talk', 'A person sits down.']);
  await library.close();
  console.log('The library finds its video.');
}

main();
