"""faster-whisper's side of speech.mjs, as speech/timed.mjs is ours. It is greedy, and reads no earlier text, as we do."""

import json
import resource
import sys
import time

# CTranslate2 would import these for its converters, and they would count as its memory.
sys.modules.update(torch=None, transformers=None)

import ctranslate2
import faster_whisper
import numpy as np

job = json.loads(sys.argv[1])
model = faster_whisper.WhisperModel(job["path"], device="cpu", compute_type="int8", cpu_threads=job["threads"])
samples = np.fromfile(job["file"], np.float32)


def transcribe(sound):
    segments, _ = model.transcribe(sound, beam_size=1, condition_on_previous_text=False)
    return [dict(start=segment.start, end=segment.end, text=segment.text) for segment in segments]


transcribe(samples[: 25 * 16000])
began, before = time.perf_counter(), time.process_time()
segments = transcribe(samples)
result = dict(
    segments=segments,
    seconds=time.perf_counter() - began,
    processorSeconds=time.process_time() - before,
    peakMb=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6,
    description=f"faster-whisper {faster_whisper.__version__}, CTranslate2 {ctranslate2.__version__}",
)
print(json.dumps(result))
