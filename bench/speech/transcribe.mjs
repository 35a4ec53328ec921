function processorSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** A whole transcript, with the seconds that it took on the clock and on the processors. */
export async function transcribe(transcriber, sound, options) {
  const [began, before] = [performance.now(), processorSeconds()];
  const parts = [];
  for await (const part of transcriber.transcribe(sound, options)) parts.push(part);
  return {
    segments: parts.flatMap(({ segments }) => segments),
    language: parts.at(-1)?.language,
    seconds: (performance.now() - began) / 1000,
    processorSeconds: processorSeconds() - before,
  };
}
