"""Loads each folder's adapter in PEFT, and prints how far the logits are from ours, with the adapter and without it."""

import json
import sys

import peft
import torch
import transformers
from safetensors import safe_open


def video_inputs(config, tokens, pixels):
    """`[F, 3, H, W]` normalised frames, laid out as each family's processor gives them."""
    if config.model_type == "smolvlm":
        return dict(pixel_values=pixels[None])
    vision = config.vision_config
    frames, patch, merge = vision.temporal_patch_size, vision.patch_size, vision.spatial_merge_size
    steps, rows, columns = len(pixels) // frames, pixels.shape[2] // patch, pixels.shape[3] // patch
    patches = pixels.view(steps, frames, 3, rows // merge, merge, patch, columns // merge, merge, patch)
    return dict(
        pixel_values_videos=patches.permute(0, 3, 6, 4, 7, 2, 1, 5, 8).reshape(steps * rows * columns, -1),
        video_grid_thw=torch.tensor([[steps, rows, columns]]),
        mm_token_type_ids=2 * (tokens == config.video_token_id).long(),
    )


@torch.no_grad()
def errors(folder):
    ours = safe_open(f"{folder}/ours.safetensors", "pt")
    base = transformers.AutoModelForImageTextToText.from_pretrained(ours.metadata()["model"])
    model = peft.PeftModel.from_pretrained(base, folder).eval()
    tokens = ours.get_tensor("tokens").long()[None]
    inputs = video_inputs(base.config, tokens, ours.get_tensor("pixels"))
    error = lambda: (model(input_ids=tokens, **inputs).logits[0] - ours.get_tensor("logits")).abs().max().item()
    adapted = error()
    with model.disable_adapter():
        return dict(adapted=adapted, base=error())


print(json.dumps([errors(folder) for folder in sys.argv[1:]]))
