"""A language model in Hugging Face Transformers, in float32, with PEFT's LoRA."""

import peft
import torch
import torch.nn.functional as F
import transformers
from torch import nn

PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]

transformers.logging.disable_progress_bar()


def load(model):
    return transformers.AutoModelForCausalLM.from_pretrained(model, dtype=torch.float32, attn_implementation="sdpa")


@torch.no_grad()
def load_adapter(model, ours, our_path=lambda path: path):
    for name, weight in model.named_parameters():
        if weight.requires_grad:
            path = name.removeprefix("base_model.model.").removesuffix(".default.weight")
            weight.copy_(ours[f"adapter.layers.{our_path(path)}"])


class Tuned(nn.Module):
    def __init__(self, model, rank, alpha, answer, **_):
        super().__init__()
        self.model = peft.get_peft_model(load(model), peft.LoraConfig(r=rank, lora_alpha=alpha, target_modules=PROJECTIONS))
        self.answer = answer

    def load_state_dict(self, ours):
        load_adapter(self.model, ours)

    def loss(self, tokens):
        logits = self.model(tokens[:, :-1], logits_to_keep=self.answer, use_cache=False).logits
        return F.cross_entropy(logits.flatten(0, 1), tokens[:, -self.answer :].flatten())


def decode(passages, model, prompt, written):
    """A plain loop on the key-value cache, which is quicker than `generate`."""
    network = load(model)

    @torch.inference_mode()
    def write():
        tokens, cache, chosen = passages[:1, :prompt], None, []
        for _ in range(written):
            result = network(tokens, cache=cache, logits_to_keep=1)
            tokens, cache = result.logits.argmax(2), result.cache
            chosen.append(tokens.item())
        return chosen

    @torch.inference_mode()
    def predict():
        logits = network(passages[:, :-1], use_cache=False).logits.flatten(0, 1)
        return dict(choices=logits.argmax(1).tolist(), loss=F.cross_entropy(logits, passages[:, 1:].flatten()).item())

    return dict(check=write(), run=write, outputs=predict)
