"""PyTorch's side of one benchmark row. It loads our weights and inputs, and times rounds on request."""

import itertools

import numpy as np
import threadpoolctl
import torch
import torch.nn.functional as F
from safetensors.torch import load_file
from torch import nn

from detr import MomentDetr
from f2g import EncoderLayer, PredictivePerception
from hero import Hero
from vslnet import Depthwise, VslNet, hide
from worker import job, serve

torch.set_num_threads(job["threads"])
shared = load_file(job["file"])


def under(prefix):
    return {name.split("/", 1)[1]: tensor.clone() for name, tensor in shared.items() if name.startswith(f"{prefix}/")}


def loss_and_norm(loss, sources):
    gradients = torch.autograd.grad(loss, list(sources), allow_unused=True)
    return [loss.item(), sum(g.double().square().sum() for g in gradients if g is not None).sqrt().item()]


def training(model, batches, weight_decay, clip):
    model.load_state_dict(under("weights"))
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    check = loss_and_norm(model.eval().loss(**batches[0]), parameters)
    model.train()
    optimizer = torch.optim.AdamW(parameters, lr=1e-4, weight_decay=weight_decay, fused=True)
    upcoming = itertools.cycle(batches)
    compute_loss = model.loss
    if job.get("compile"):
        # This compiles the backward pass too. Fused AdamW is one kernel already, which the compiler leaves alone.
        # With Inductor's own random numbers for dropout, the step would be slower than an eager one.
        compute_loss = torch.compile(model.loss, fullgraph=True, options=dict(fallback_random=True))

    def step():
        optimizer.zero_grad()
        loss = compute_loss(**next(upcoming))
        loss.backward()
        if clip:
            nn.utils.clip_grad_norm_(parameters, clip, foreach=True)
        optimizer.step()
        loss.item()

    if job.get("compile"):
        step()  # It compiles now, and not in a round.
    return dict(check=check, run=step, outputs=lambda: check)


class ReferenceBlock(nn.Module):
    def __init__(self):
        super().__init__()
        self.input, self.embedding, self.output = nn.Linear(1024, 128), nn.Embedding(512, 128), nn.Linear(128, 1)
        self.convolution = Depthwise(128, 7, bias=True)
        self.layers = nn.ModuleList(EncoderLayer(128, 8, 512, 0.1) for _ in range(2))

    def loss(self, x, mask, ids, labels):
        x = self.input(x) + self.embedding(ids)
        x = x + self.convolution(x, mask)
        for layer in self.layers:
            x = layer(x, mask)
        return F.cross_entropy(hide(self.output(x).squeeze(2), mask), labels)


def block():
    batch = dict(x=shared["x"].clone(), mask=shared["mask"].bool(), ids=shared["ids"].long(), labels=shared["labels"].long())
    return training(ReferenceBlock(), [batch], weight_decay=0, clip=0)


def charades_batches():
    types = dict(video_mask=torch.bool, query_mask=torch.bool, truth_mask=torch.bool, first=torch.long, last=torch.long)
    stored = itertools.takewhile(bool, (under(f"batch{at}") for at in itertools.count()))
    return [{name: tensor.to(types.get(name, torch.float)) for name, tensor in batch.items()} for batch in stored]


def vslnet_step():
    return training(VslNet(512, 300), charades_batches(), weight_decay=0.01, clip=1)


def hero_step():
    batches = [batch | dict(first=batch["first"][:, None], last=batch["last"][:, None]) for batch in charades_batches()]
    return training(Hero(videoDim=512, textDim=300, **job["options"]), batches, weight_decay=0.01, clip=1)


def f2g_step():
    return training(PredictivePerception(512, **job["options"]), charades_batches(), weight_decay=0.01, clip=1)


def detr_step():
    return training(MomentDetr(512, 300, **job["options"]), charades_batches(), weight_decay=0.01, clip=1)


def lora_step():
    from language import Tuned

    return training(Tuned(**job["options"]), [dict(tokens=shared["tokens"].long())], weight_decay=0.01, clip=1)


def vlm_frame():
    import vlm

    return vlm.frame(shared, **job["options"])


def vlm_step():
    import vlm

    batch = vlm.packed(**{name: values.long() for name, values in under("batch").items()}, visual=shared["visual"].clone())
    return training(vlm.Tuned(**job["options"]), [batch], weight_decay=0.01, clip=1)


def decode():
    import language

    return language.decode(shared["tokens"].long(), **job["options"])


def encoder(name):
    import encoders

    return getattr(encoders, name)(shared, **job["options"])


def vslnet_query():
    model = VslNet(512, 300).eval()
    model.load_state_dict(under("weights"))
    with torch.inference_mode():
        video, query = model.encode_video(shared["video"]), shared["query"].clone()

    @torch.inference_mode()
    def find():
        start, end, _ = model.locate(video, None, query, None)
        spans = (start[0].softmax(0)[:, None] * end[0].softmax(0)).triu()
        first, last = divmod(spans.argmax().item(), len(spans))
        return [first, last + 1, (spans[first, last] / spans.sum()).item()]

    return dict(check=find(), run=find)


def attention():
    inputs = [shared[name].clone().requires_grad_() for name in ("query", "key", "value")]

    def loss():
        return F.scaled_dot_product_attention(*(x.view(1, -1, 8, 16).transpose(1, 2) for x in inputs)).square().sum()

    return dict(check=loss_and_norm(loss(), inputs), run=lambda: torch.autograd.grad(loss(), inputs))


def matmul():
    a, b = shared["a"].clone().numpy(), shared["b"].clone().numpy()
    out = a @ b
    library = next(found for found in threadpoolctl.threadpool_info() if found["internal_api"] == "openblas")
    return dict(
        check=[np.square(out, dtype="f8").sum()],
        run=lambda: np.matmul(a, b, out=out),
        description=f"OpenBLAS {library['version']} ({library['architecture']})",
    )


works = dict(
    block=block,
    decode=decode,
    detrStep=detr_step,
    f2gStep=f2g_step,
    loraStep=lora_step,
    heroStep=hero_step,
    vlmFrame=vlm_frame,
    vlmStep=vlm_step,
    vslnetStep=vslnet_step,
    vslnetQuery=vslnet_query,
    siglipFrames=lambda: encoder("siglip_frames"),
    siglipQuery=lambda: encoder("siglip_query"),
    bertBatch=lambda: encoder("bert_batch"),
    whisper=lambda: encoder("whisper"),
    attention=attention,
    matmul=matmul,
)
description = f"PyTorch {torch.__version__} ({torch.backends.cpu.get_cpu_capability()})"
serve(**dict(description=description) | works[job["work"]]())
