"""SigLIP's image tower in ONNX Runtime, on the CPU."""

import numpy as np
import onnxruntime
from safetensors.numpy import load_file

from worker import job, serve

options = onnxruntime.SessionOptions()
options.intra_op_num_threads = job["threads"]
session = onnxruntime.InferenceSession(job["path"], options, providers=["CPUExecutionProvider"])
pixels = load_file(job["file"])["pixels"]
batches = np.split(pixels, len(pixels) // job["options"]["batch"])


def encode(batch):
    return session.run(None, dict(pixels=batch))[0]


serve(
    run=lambda: encode(batches[0]),
    outputs=lambda: np.concatenate([encode(batch) for batch in batches]).tolist(),
    description=f"ONNX Runtime {onnxruntime.__version__}",
)
