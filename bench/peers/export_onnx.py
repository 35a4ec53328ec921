"""Exports SigLIP's image tower to ONNX, and prepares it as ONNX Runtime's docs advise for a Transformer on a CPU.

    python export_onnx.py MODEL FOLDER    writes float32.onnx and int8.onnx
"""

import sys
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
import transformers
from onnxruntime.quantization import quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model

transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()


class PooledOutput(torch.nn.Module):
    def __init__(self, tower):
        super().__init__()
        self.tower = tower

    def forward(self, pixels):
        return self.tower(pixels).pooler_output


model, folder = sys.argv[1], Path(sys.argv[2])
# The optimiser recognises eager attention, as the TorchScript exporter writes it.
tower = transformers.SiglipVisionModel.from_pretrained(model, dtype=torch.float32, attn_implementation="eager")
config = tower.config
with tempfile.NamedTemporaryFile(dir=folder, suffix=".onnx") as plain, warnings.catch_warnings(action="ignore"):
    torch.onnx.export(
        PooledOutput(tower).eval(),
        (torch.zeros(1, 3, config.image_size, config.image_size),),
        plain.name,
        input_names=["pixels"],
        output_names=["vectors"],
        dynamic_axes=dict(pixels={0: "frames"}),
        opset_version=17,
        dynamo=False,
    )
    optimized = optimize_model(plain.name, "clip", config.num_attention_heads, config.hidden_size)
if optimized.get_fused_operator_statistics()["Attention"] != config.num_hidden_layers:
    sys.exit("ONNX Runtime did not fuse every layer's attention, so it would not be at its best.")
optimized.save_model_to_file(str(folder / "float32.onnx"))

# The patch embedding stays in float32: dynamic quantisation is not meant for convolutions.
quantize_dynamic(
    folder / "float32.onnx",
    folder / "int8.onnx",
    op_types_to_quantize=["MatMul", "Attention"],
    per_channel=True,
    extra_options=dict(DefaultTensorType=onnx.TensorProto.FLOAT),
)
