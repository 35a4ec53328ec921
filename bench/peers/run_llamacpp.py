"""Greedy decoding in llama.cpp, through its library."""

import ctypes
import os
import sys

import numpy as np
from safetensors.numpy import load_file

from worker import job, serve

passages = load_file(job["file"])["tokens"].astype(np.int32)
prompt, written = job["options"]["prompt"], job["options"]["written"]

library = ctypes.CDLL(job["library"])
library.forward.restype = ctypes.POINTER(ctypes.c_float)
library.llama_print_system_info.restype = ctypes.c_char_p
vocabulary = library.open_model(os.fsencode(job["path"]), job["threads"], prompt + written)
if not vocabulary:
    sys.exit(f"llama.cpp cannot open {job['path']}.")


def forward(tokens, first, kept=1):
    """The logits `[kept, V]` of the last tokens. The next call overwrites them."""
    tokens = np.ascontiguousarray(tokens, np.int32)
    return np.ctypeslib.as_array(library.forward(tokens.ctypes, len(tokens), first, kept), (kept, vocabulary))


def write():
    chosen = forward(passages[0, :prompt], 0).argmax(1)
    for position in range(prompt, prompt + written - 1):
        chosen = forward(chosen, position).argmax(1)


def predict():
    """Reads each passage as `write` would, but is given the true token at each step."""
    choices, losses = [], []
    for passage in passages:
        parts = [forward(passage[:prompt], 0, prompt).copy()]
        parts += [forward(passage[at : at + 1], at).copy() for at in range(prompt, len(passage) - 1)]
        logits = np.concatenate(parts)
        logits -= logits.max(1, keepdims=True)
        choices += logits.argmax(1).tolist()
        losses += (np.log(np.exp(logits).sum(1)) - logits[np.arange(len(logits)), passage[1:]]).tolist()
    return dict(choices=choices, loss=np.mean(losses))


features = library.llama_print_system_info().decode().split()
widest = next((name for name in ["AVX512_VNNI", "AVX512", "AVX_VNNI", "AVX2", "DOTPROD", "NEON"] if name in features), "no AVX2")
serve(run=write, outputs=predict, description=f"llama.cpp ({widest})")
