"""Runs a row's PyTorch twin on the GPU, in float32 without TF32."""

import functools
import runpy
from unittest.mock import patch

import torch
from safetensors.torch import load_file

from worker import job, serve

torch.backends.cuda.matmul.allow_tf32 = False
torch.backends.cudnn.allow_tf32 = False
torch.set_default_device("cuda")


def serve_to_the_end(run, outputs, **_):
    """As on our side, a result is read back, and a run ends when the GPU has finished."""

    def finish():
        result = run()
        if result is not None:
            result.cpu()
        torch.cuda.synchronize()

    # A default device slows every call of PyTorch, so only F2G's twin, which makes tensors as it goes, keeps it.
    if job["work"] != "f2gStep":
        torch.set_default_device(None)
    serve(finish, outputs, description=f"PyTorch {torch.__version__} on {torch.cuda.get_device_name()}")


# The twins are written for the CPU: they load their inputs there, and serve as soon as they are set up.
with patch("safetensors.torch.load_file", functools.partial(load_file, device="cuda")), patch("worker.serve", serve_to_the_end):
    runpy.run_module("twins")
