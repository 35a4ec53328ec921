"""EMB and HERO in PyTorch, with the parameter names of @vtg/hero. The fixtures and the benchmarks both use it."""

import math

import torch
import torch.nn.functional as F
from torch import nn

from vslnet import EPSILON, AttentionPool, ContextQueryAttention, Depthwise, InputProjection, Mlp, SelfAttention, hide


class Attention(SelfAttention):
    def forward(self, x, source, mask):
        if source is None:
            return super().forward(x, mask)
        sizes = [x.shape[2], 2 * x.shape[2]]
        weights, biases = self.in_proj_weight.split(sizes), self.in_proj_bias.split(sizes)
        query = F.linear(x, weights[0], biases[0]).unflatten(2, (self.heads, -1)).transpose(1, 2)
        key, value = F.linear(source, weights[1], biases[1]).unflatten(2, (2, self.heads, -1)).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(query, key, value, mask[:, None, None], self.dropout * self.training)
        return mixed.transpose(1, 2).flatten(2)


class Layer(nn.Module):
    def __init__(self, dim, heads, dropout):
        super().__init__()
        self.attention, self.mlp, self.drop = Attention(dim, heads, dropout), Mlp(dim, dim, dim), nn.Dropout(dropout)
        self.norm1, self.norm2 = nn.LayerNorm(dim, EPSILON), nn.LayerNorm(dim, EPSILON)

    def forward(self, x, key_mask, source=None, query=None):
        r = self.norm1(x + self.drop(self.attention(x if query is None else query, source, key_mask)))
        return self.norm2(r + self.drop(self.mlp(r)))


def content_guides(x, mask):
    channels = hide(x, mask[..., None]).mT.contiguous()
    before = F.pad(channels.cummax(2).values, (1, -1))
    after = F.pad(channels.flip(2).cummax(2).values.flip(2), (-1, 1))
    return before.mT, (after * F.pad(mask, (-1, 1))[:, None]).mT


class GuidedLayer(nn.Module):
    def __init__(self, dim, heads, dropout, size):
        super().__init__()
        self.layer, self.mix, self.norm = Layer(dim, heads, dropout), nn.Linear(dim, dim), nn.LayerNorm(dim, EPSILON)
        self.left, self.right, self.own = (Depthwise(dim, size, bias=False) for _ in range(3))

    def forward(self, x, mask, guides, source=None, source_mask=None):
        seen = self.left(guides[0], mask) + self.right(guides[1], mask) + self.own(x, mask)
        guided = F.relu(self.norm(self.layer.drop(self.mix(seen))))
        return self.layer(x, mask if source is None else source_mask, source, guided)


class Branch(nn.Module):
    def __init__(self, dim, heads, dropout, size):
        super().__init__()
        self.video = nn.ModuleList(GuidedLayer(dim, heads, dropout, size) for _ in range(3))
        self.query = nn.ModuleList(Layer(dim, heads, dropout) for _ in range(2))
        parts = dict(attention=ContextQueryAttention(dim, dropout), sentence=AttentionPool(dim), join=nn.Linear(2 * dim, dim))
        self.fusion = nn.ModuleDict(parts)

    def forward(self, x, mask, words, word_mask, guides_of):
        """Gives the fused features, and the input of each guided layer."""
        states = [x]
        for at, layer in enumerate(self.video):
            states.append(layer(states[at], mask, guides_of(at, states[at]), words if at == 1 else None, word_mask))
        words = self.query[1](self.query[0](words, mask, states[1]), word_mask)
        attended = self.fusion["attention"](states[3], mask, words, word_mask)
        sentence = self.fusion["sentence"](words, word_mask)[:, None].expand_as(attended)
        return F.relu(self.fusion["join"](torch.cat([attended, sentence], 2))), states[:3]


class Ranker(nn.Conv2d):
    def __init__(self, dim):
        super().__init__(dim, dim, 3, padding=1)
        self.score = nn.Linear(dim, 1)

    def forward(self, cells, mask, i, j):
        def square(x):
            image = x.new_zeros(len(x), j[-1] + 1, j[-1] + 1, x.shape[2])
            image[:, i, j] = x
            return image.permute(0, 3, 1, 2)

        real = mask[..., None].to(cells.dtype)
        seen = F.avg_pool2d(square(real), 3, 1, 1, divisor_override=1).clamp(min=1)
        return self.score((F.relu(super().forward(square(cells * real))) / seen).permute(0, 2, 3, 1)[:, i, j]).squeeze(2)


class Fuser(nn.Module):
    def __init__(self, dim, heads, dropout, kernelSize, blockSize):
        super().__init__()
        self.words, self.highlight, self.ranker = Layer(dim, heads, dropout), nn.Linear(dim, 1), Ranker(dim)
        self.frames, self.proposals = Branch(dim, heads, dropout, kernelSize), Branch(dim, heads, dropout, 1)
        self.block = blockSize

    def cells(self, mask):
        """Each cell's first and last block, and whether it is real."""
        real = mask[:, :: self.block]
        j, i = torch.tril_indices(real.shape[1], real.shape[1])
        return i, j, real[:, j]

    def forward(self, video, mask, query, query_mask, rows):
        words = self.words(query, query_mask)
        fused, frames = self.frames(video, mask, words, query_mask, lambda _, x: content_guides(x, mask))
        highlight = self.highlight(fused)

        mask = mask[:rows]
        i, j, real = self.cells(mask)
        blocks = [F.max_pool1d(hide(x[:rows], mask[..., None]).mT, self.block, ceil_mode=True).mT for x in frames]
        blocks = [x * mask[:, :: self.block, None] for x in blocks]
        count = blocks[0].shape[1]
        from_first = hide(blocks[0][:, None].expand(-1, count, -1, -1), torch.ones(count, count).triu().bool()[..., None])
        cells = from_first.cummax(2).values[:, i, j]
        ranked, _ = self.proposals(cells, real, words[:rows], query_mask[:rows], lambda at, _: (blocks[at][:, i], blocks[at][:, j]))
        return fused * highlight.sigmoid(), highlight.squeeze(2), self.ranker(ranked, real, i, j)


class BoundaryHead(nn.Module):
    def __init__(self, dim):
        super().__init__()
        self.lstm = nn.LSTM(dim, dim, batch_first=True, bidirectional=True)
        self.linear, self.mlp = nn.Linear(2 * dim, dim), Mlp(2 * dim, dim, 1)

    def forward(self, x, features, mask):
        if mask.all():
            states = self.lstm(x)[0]
        else:
            packed = nn.utils.rnn.pack_padded_sequence(x, mask.sum(1), batch_first=True, enforce_sorted=False)
            states = nn.utils.rnn.pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]
        states = self.linear(states)
        return states, self.mlp(torch.cat([states, features], 2)).squeeze(2)


def sinusoids(x):
    angles = torch.arange(x.shape[1])[:, None] * 10000 ** (-torch.arange(0, x.shape[2], 2) / x.shape[2])
    return torch.stack([angles.sin(), angles.cos()], 2).flatten(1)


def masked_bce(logits, target, mask, weights=1):
    return F.binary_cross_entropy_with_logits(logits, target.to(logits), (weights * mask).to(logits), reduction="sum") / mask.sum()


class Emb(nn.Module):
    """A row's labels are `first` and `last`, both [B, G]."""

    def __init__(self, videoDim, textDim, dim, heads, dropout, kernelSize, blockSize, elasticity=0.5):
        super().__init__()
        self.elasticity = elasticity
        video, query = InputProjection(videoDim, dim, dropout), InputProjection(textDim, dim, dropout, learnUnknown=True)
        self.inputs = nn.ModuleDict(dict(video=video, query=query))
        self.fuser = Fuser(dim, heads, dropout, kernelSize, blockSize)
        self.predictor = nn.ModuleDict(dict(start=BoundaryHead(dim), end=BoundaryHead(dim)))

    def embed(self, video, query, unknown):
        query = self.inputs["query"](query, unknown)
        return self.inputs["video"](video), query + sinusoids(query)

    def predict(self, features, mask):
        states, start = self.predictor["start"](features, features, mask)
        return start, self.predictor["end"](states, features, mask)[1]

    def elastic_losses(self, start, end, highlight, ranks, mask, first, last, progress):
        i, j, real = self.fuser.cells(mask)
        starts = (self.fuser.block * i).expand_as(real)
        ends = torch.minimum(self.fuser.block * (j + 1), mask.sum(1, keepdim=True)) - 1
        s, e, ps, pe = first[..., None], last[..., None], starts[:, None], ends[:, None]
        iou = (torch.minimum(e, pe) - torch.maximum(s, ps) + 1).clamp(min=0) / (torch.maximum(e, pe) - torch.minimum(s, ps) + 1)
        ranking = masked_bce(ranks, ((iou.amax(1) - 0.3) / 0.4).clamp(0, 1), real)

        near = (iou >= 1 - self.elasticity / (1 + math.exp(-20 * (progress - 0.5)))) & real[:, None]
        best = hide(ranks.detach()[:, None].expand_as(iou), near).argmax(2)
        other_first, other_last = starts.gather(1, best).where(near.any(2), first), ends.gather(1, best).where(near.any(2), last)
        steps = torch.arange(mask.shape[1])

        def between(a, b):
            return (steps >= torch.minimum(a, b)[..., None]) & (steps <= torch.maximum(a, b)[..., None])

        def log_mass(logits, allowed):
            return hide(hide(logits, mask).log_softmax(1)[:, None].expand_as(allowed), allowed).logsumexp(2).mean()

        boundary = -log_mass(start, between(first, other_first)) - log_mass(end, between(last, other_last))
        low, high = torch.minimum(first, other_first), torch.maximum(last, other_last)
        margin = (0.1 * (high - low + 1).double()).round()
        inside = between(low - margin, high + margin).any(1)
        return boundary + 5 * masked_bce(highlight, inside, mask, 1 + inside) + ranking

    def loss(self, video, video_mask, query, query_mask, first, last, unknown=None, progress=1.0):
        video, query = self.embed(video, query, unknown)
        features, highlight, ranks = self.fuser(video, video_mask, query, query_mask, len(video))
        return self.elastic_losses(*self.predict(features, video_mask), highlight, ranks, video_mask, first, last, progress)


class Hero(Emb):
    def __init__(self, levels=4, layersPerLevel=2, relevanceWeight=0.1, consistencyWeight=0.1, **options):
        super().__init__(**options)
        self.relevance_weight, self.consistency_weight = relevanceWeight, consistencyWeight
        dim, heads, dropout = options["dim"], options["heads"], options["dropout"]
        encoders = (nn.ModuleList(Layer(dim, heads, dropout) for _ in range(layersPerLevel)) for _ in range(levels - 1))
        self.hierarchy = nn.ModuleDict(dict(encoders=nn.ModuleList(encoders)))
        self.relevance = Mlp(dim, dim, 1)
        self.aggregation = nn.ModuleDict(dict(hidden=nn.Linear(dim, dim), score=nn.Linear(dim, 1, bias=False)))
        self.aggregation.tokens = nn.Parameter(torch.randn(levels, dim))

    def loss(self, video, video_mask, query, query_mask, first, last, unknown=None, progress=1.0, kept=None):
        video, query = self.embed(video, query, unknown)
        levels = [query]
        for encoder in self.hierarchy["encoders"]:
            for layer in encoder:
                query = layer(query, query_mask)
            levels.append(query)
        if kept is None and self.training:
            kept = torch.rand(query_mask.shape) >= 0.15
        queries = levels if kept is None else levels + [level * kept[..., None] for level in levels]
        copies, rows = len(queries), len(levels) * len(video)

        video, query = video.repeat(copies, 1, 1), torch.cat(queries)
        masks = video_mask.repeat(copies, 1), query_mask.repeat(copies, 1)
        summary = F.scaled_dot_product_attention(video[:, None], query[:, None], query[:, None], masks[1][:, None, None])
        features, highlight, ranks = self.fuser(video * summary[:, 0].sigmoid(), masks[0], query, masks[1], rows)
        outputs = *self.predict(features[:rows], masks[0][:rows]), highlight[:rows], ranks, *self.relevance(features)[..., 0].split(rows)
        weights = self.aggregation["score"](F.relu(self.aggregation["hidden"](self.aggregation.tokens)))[:, 0].softmax(0)
        start, end, highlight, ranks, *relevance = (torch.tensordot(weights, x.unflatten(0, (len(levels), -1)), 1) for x in outputs)

        steps = torch.arange(video_mask.shape[1])
        inside = ((steps >= first[..., None]) & (steps <= last[..., None])).any(1)
        total = self.elastic_losses(start, end, highlight, ranks, video_mask, first, last, progress)
        total = total + self.relevance_weight * sum(masked_bce(x, inside, video_mask) for x in relevance) / len(relevance)
        if kept is None:
            return total
        clean, masked = (hide(x, video_mask).log_softmax(1) for x in relevance)
        return total + self.consistency_weight * (clean.exp() * (clean - masked)).sum(1).mean()
