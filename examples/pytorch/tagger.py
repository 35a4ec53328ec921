"""PyTorch's side of the round trip. It needs torch and safetensors.

python tagger.py save DIR   writes its weights, and a batch with its own result
python tagger.py load DIR   loads the weights that vtg trained, and runs them on that batch
"""

import sys
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import nn


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = nn.TransformerEncoderLayer(16, 4, 64, 0.0, "gelu", batch_first=True, norm_first=True)
        self.score = nn.Linear(16, 1)

    def forward(self, x):
        return self.score(self.encoder(x))


command, folder = sys.argv[1], Path(sys.argv[2])
torch.manual_seed(0)
torch.set_grad_enabled(False)
tagger = Tagger().eval()

if command == "save":
    x = torch.randn(2, 7, 16)
    folder.mkdir(parents=True, exist_ok=True)
    save_file(tagger.state_dict(), folder / "from-torch.safetensors")
    save_file({"x": x, "y": tagger(x)}, folder / "batch.safetensors")
else:
    tagger.load_state_dict(load_file(folder / "from-vtg.safetensors"))
    x = load_file(folder / "batch.safetensors")["x"]
    print(f"Loss in PyTorch: {(tagger(x) - 1).square().mean():.6f}")
