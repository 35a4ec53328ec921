"""SigLIP's towers, BERT and Whisper in Hugging Face Transformers, in float32.

As a script, it is the least that a search of a stored index takes in Python: load SigLIP's text tower, and encode a query.
"""

import sys

import torch
import transformers

transformers.logging.disable_progress_bar()
transformers.logging.set_verbosity_error()


def load(kind, model):
    return kind.from_pretrained(model, dtype=torch.float32, attn_implementation="sdpa").eval()


def encoding(batches, encode):
    """The check and the timed work, on the first batch, and the vectors of every batch."""
    encode = torch.inference_mode()(encode)
    values = encode(batches[0]).flatten().double().square()
    return dict(
        check=[values.sum().item(), values[:64].sum().item(), values[-64:].sum().item()],
        run=lambda: encode(batches[0]),
        outputs=lambda: torch.cat([encode(batch) for batch in batches]).tolist(),
    )


def siglip_frames(shared, model, batch, **_):
    tower = load(transformers.SiglipVisionModel, model)
    return encoding(shared["pixels"].clone().split(batch), lambda pixels: tower(pixels).pooler_output)


def siglip_query(shared, model):
    tower = load(transformers.SiglipTextModel, model)
    return encoding(shared["tokens"].long().split(1), lambda tokens: tower(tokens).pooler_output)


def bert_batch(shared, model, **_):
    bert = load(transformers.BertModel, model)
    bert.pooler = None

    def encode(tokens):
        mask = (tokens > 0).long()
        return (bert(tokens, mask).last_hidden_state * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

    return encoding([shared["tokens"].long()], encode)


def whisper(shared, model):
    """From samples to greedy text. It is told the language, and gives no times."""
    network = load(transformers.WhisperForConditionalGeneration, model)
    processor = transformers.WhisperProcessor.from_pretrained(model)
    samples = shared["samples"].clone().numpy()

    def features():
        return processor(samples, sampling_rate=16000, return_tensors="pt").input_features

    @torch.inference_mode()
    def transcribe():
        return processor.decode(network.generate(features(), language="en")[0], skip_special_tokens=True)

    check = encoding([shared["tokens"].long()[None]], lambda tokens: network(features(), decoder_input_ids=tokens).logits)["check"]
    return dict(check=check, run=transcribe, outputs=transcribe)


if __name__ == "__main__":
    model, query = sys.argv[1:]
    tokens = transformers.AutoTokenizer.from_pretrained(model)([query], padding="max_length", return_tensors="pt").input_ids
    with torch.inference_mode():
        print(load(transformers.SiglipTextModel, model)(tokens).pooler_output.norm().item())
