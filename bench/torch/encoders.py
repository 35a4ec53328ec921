"""SigLIP's towers and BERT in Hugging Face Transformers, in float32.

As a script, it is the least that a search of a stored index takes in Python: load SigLIP's text tower, and encode a query.
"""

import sys

import torch
import transformers

transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()


def load(kind, model):
    return kind.from_pretrained(model, dtype=torch.float32, attn_implementation="sdpa").eval()


def timing(vectors):
    run = torch.inference_mode()(vectors)
    values = run().flatten().double().square()
    return [values.sum().item(), values[:64].sum().item(), values[-64:].sum().item()], run


def siglip_frames(shared, model, **_):
    tower, pixels = load(transformers.SiglipVisionModel, model), shared["pixels"].clone()
    return timing(lambda: tower(pixels).pooler_output)


def siglip_query(shared, model):
    tower, tokens = load(transformers.SiglipTextModel, model), shared["tokens"].long()
    return timing(lambda: tower(tokens).pooler_output)


def bert_batch(shared, model, **_):
    bert, tokens = load(transformers.BertModel, model), shared["tokens"].long()
    bert.pooler = None
    mask = (tokens > 0).long()
    return timing(lambda: (bert(tokens, mask).last_hidden_state * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))


if __name__ == "__main__":
    model, query = sys.argv[1:]
    tokens = transformers.AutoTokenizer.from_pretrained(model)([query], padding="max_length", return_tensors="pt").input_ids
    with torch.inference_mode():
        print(load(transformers.SiglipTextModel, model)(tokens).pooler_output.norm().item())
