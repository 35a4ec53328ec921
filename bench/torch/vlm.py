"""SmolVLM2 in Hugging Face Transformers, in float32, with PEFT's LoRA."""

import peft
import torch
import torch.nn.functional as F
import transformers
from torch import nn

from encoders import encoding, load
from language import PROJECTIONS, load_adapter


def frame(shared, model, **_):
    network = load(transformers.SmolVLMForConditionalGeneration, model).model

    def encode(pixels):
        return network.connector(network.vision_model(pixels).last_hidden_state)[0]

    return encoding(shared["pixels"].clone().split(1), encode)


def packed(inputIds, parents, places, targets, visual):
    """One sequence in which each token sees its ancestors, so that the video's part is computed once for all questions."""
    mask = torch.eye(len(parents), dtype=torch.bool)
    for token, parent in enumerate(parents.tolist()):
        if parent >= 0:
            mask[token] |= mask[parent]
    return dict(tokens=inputIds[None], mask=mask[None, None], positions=mask.sum(1)[None] - 1, places=places, targets=targets, visual=visual)


class Tuned(nn.Module):
    def __init__(self, model, rank, alpha, **_):
        super().__init__()
        targets = rf".*\.text_model\..*\.({'|'.join(PROJECTIONS)})"
        base = load(transformers.SmolVLMForConditionalGeneration, model)
        self.model = peft.get_peft_model(base, peft.LoraConfig(r=rank, lora_alpha=alpha, target_modules=targets))

    def load_state_dict(self, ours):
        load_adapter(self.model, ours, lambda path: path.replace("model.text_model.", "model."))

    def loss(self, tokens, mask, positions, places, targets, visual):
        base = self.model.get_base_model()
        is_visual = (tokens == base.config.image_token_id)[..., None]
        embeddings = base.get_input_embeddings()(tokens).masked_scatter(is_visual, visual)
        states = base.model.text_model(inputs_embeds=embeddings, attention_mask=mask, position_ids=positions, use_cache=False)
        return F.cross_entropy(base.lm_head(states.last_hidden_state[0, places]), targets)
