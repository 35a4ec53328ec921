// Stands for tfjs in Node's suites. An `import` of tfjs makes Node scan its megabytes for names, which takes longer than
// running it. A name in a variable hides it from that scan, and vitest finds the exports on this object.
const name = '@tensorflow/tfjs';
module.exports = require(name);
