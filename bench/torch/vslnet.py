"""VSLNet in PyTorch, with the parameter names of @vtg/core. The fixtures and the benchmarks both use it."""

import torch
import torch.nn.functional as F
from torch import nn

EPSILON = 1e-6


def hide(logits, mask):
    return logits if mask is None else logits.masked_fill(~mask, -1e30)


class SelfAttention(nn.Module):
    """Without an output projection."""

    def __init__(self, dim, heads, dropout):
        super().__init__()
        self.in_proj_weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(3 * dim, dim)))
        self.in_proj_bias = nn.Parameter(torch.zeros(3 * dim))
        self.heads, self.dropout = heads, dropout

    def forward(self, x, mask):
        batch, steps, dim = x.shape
        projected = F.linear(x, self.in_proj_weight, self.in_proj_bias)
        query, key, value = projected.view(batch, steps, 3, self.heads, -1).permute(2, 0, 3, 1, 4)
        keys = None if mask is None else mask[:, None, None]
        mixed = F.scaled_dot_product_attention(query, key, value, keys, self.dropout if self.training else 0)
        return mixed.transpose(1, 2).reshape(batch, steps, dim)


class Depthwise(nn.Conv1d):
    """On [B, T, D]. That is the channels-last layout of conv2d, which is PyTorch's fastest form of it."""

    def __init__(self, dim, size, bias):
        super().__init__(dim, dim, size, padding=size // 2, groups=dim, bias=bias)

    def forward(self, x, mask):
        image = (x if mask is None else x * mask[..., None]).unsqueeze(1).permute(0, 3, 1, 2)
        mixed = F.conv2d(image, self.weight.unsqueeze(2), self.bias, padding=(0, *self.padding), groups=self.groups)
        return mixed.permute(0, 2, 3, 1).squeeze(1)


class FeatureEncoder(nn.Module):
    def __init__(self, dim, heads=8, convolutions=4, kernelSize=7, positions="none", dropout=0.0):
        super().__init__()
        self.positions = nn.Embedding(128, dim) if positions == "learned" else None
        self.convolutions = nn.ModuleList(
            nn.ModuleDict(
                dict(
                    norm=nn.LayerNorm(dim, EPSILON),
                    depthwise=Depthwise(dim, kernelSize, bias=False),
                    pointwise=nn.Linear(dim, dim),
                )
            )
            for _ in range(convolutions)
        )
        self.norm1, self.norm2 = nn.LayerNorm(dim, EPSILON), nn.LayerNorm(dim, EPSILON)
        self.attention = SelfAttention(dim, heads, dropout)
        self.linear = nn.Linear(dim, dim)
        self.dropout = dropout

    def drop(self, x):
        return F.dropout(x, self.dropout) if self.training else x

    def forward(self, x, mask):
        if self.positions is not None:
            x = x + self.positions.weight[: x.shape[1]]
        for block in self.convolutions:
            x = x + self.drop(F.relu(block["pointwise"](block["depthwise"](block["norm"](x), mask))))
        x = x + self.drop(self.attention(self.drop(self.norm1(x)), mask))
        return x + self.drop(self.linear(self.drop(self.norm2(x))))


class InputProjection(nn.Module):
    def __init__(self, inputDim, dim, dropout=0.0, learnUnknown=False):
        super().__init__()
        self.linear = nn.Linear(inputDim, dim)
        self.unknown = nn.Parameter(torch.zeros(inputDim)) if learnUnknown else None
        self.dropout = dropout

    def forward(self, x, unknown=None):
        if unknown is not None:
            x = x + unknown[..., None] * self.unknown
        return self.linear(F.dropout(x, self.dropout, self.training))


class ContextQueryAttention(nn.Module):
    def __init__(self, dim, dropout=0.0):
        super().__init__()
        self.contextWeight, self.queryWeight, self.productWeight = (
            nn.Parameter(nn.init.xavier_uniform_(torch.empty(1, dim))) for _ in range(3)
        )
        self.linear = nn.Linear(4 * dim, dim)
        self.dropout = dropout

    def forward(self, context, context_mask, query, query_mask):
        steps, words = (F.dropout(x, self.dropout, self.training) for x in (context, query))
        scores = F.linear(steps, self.contextWeight) + F.linear(words, self.queryWeight).mT
        scores = scores + (steps * self.productWeight) @ words.mT
        over_words = hide(scores, None if query_mask is None else query_mask[:, None]).softmax(2)
        over_steps = hide(scores, None if context_mask is None else context_mask[..., None]).softmax(1)
        a, b = over_words @ query, over_words @ (over_steps.mT @ context)
        return self.linear(torch.cat([context, a, context * a, context * b], 2))


class AttentionPool(nn.Linear):
    def __init__(self, dim):
        super().__init__(dim, 1, bias=False)

    def forward(self, x, mask):
        return (hide(super().forward(x).squeeze(2), mask).softmax(1)[:, None] @ x).squeeze(1)


class Mlp(nn.Module):
    def __init__(self, inputDim, hiddenDim, outputDim):
        super().__init__()
        self.linear1, self.linear2 = nn.Linear(inputDim, hiddenDim), nn.Linear(hiddenDim, outputDim)

    def forward(self, x):
        return self.linear2(F.relu(self.linear1(x)))


class Fuser(nn.Module):
    def __init__(self, dim, dropout=0.0, **encoder):
        super().__init__()
        self.encoder = FeatureEncoder(dim, dropout=dropout, **encoder)
        self.attention = ContextQueryAttention(dim, dropout)
        self.sentence = AttentionPool(dim)
        self.join, self.highlight = nn.Linear(2 * dim, dim), nn.Linear(dim, 1)

    def forward(self, video, video_mask, query, query_mask):
        words = self.encoder(query, query_mask)
        attended = self.attention(video, video_mask, words, query_mask)
        joined = self.join(torch.cat([attended, self.sentence(words, query_mask)[:, None].expand_as(attended)], 2))
        highlight = self.highlight(joined)
        return joined * highlight.sigmoid(), highlight.squeeze(2)


class Predictor(nn.Module):
    def __init__(self, dim, **encoder):
        super().__init__()
        self.encoder = FeatureEncoder(dim, **encoder)
        self.start, self.end = (
            nn.ModuleDict(dict(norm=nn.LayerNorm(dim, EPSILON), mlp=Mlp(2 * dim, dim, 1))) for _ in range(2)
        )

    def forward(self, features, mask):
        once = self.encoder(features, mask)
        heads = (self.start, once), (self.end, self.encoder(once, mask))
        return [head["mlp"](torch.cat([head["norm"](x), features], 2)).squeeze(2) for head, x in heads]


class VslNet(nn.Module):
    def __init__(self, videoDim, textDim, dim=128, dropout=0.2, **encoder):
        super().__init__()
        self.video = InputProjection(videoDim, dim, dropout)
        self.query = InputProjection(textDim, dim, dropout, learnUnknown=True)
        self.fuser = Fuser(dim, dropout=dropout, **encoder)
        self.predictor = Predictor(dim, dropout=dropout, **encoder)

    def encode_video(self, video, mask=None):
        return self.fuser.encoder(self.video(video), mask)

    def locate(self, encoded, video_mask, query, query_mask, unknown=None):
        features, highlight = self.fuser(encoded, video_mask, self.query(query, unknown), query_mask)
        return *self.predictor(features, video_mask), highlight

    def loss(self, video, video_mask, query, query_mask, first, last, unknown=None):
        encoded = self.encode_video(video, video_mask)
        start, end, highlight = self.locate(encoded, video_mask, query, query_mask, unknown)
        boundary = F.cross_entropy(hide(start, video_mask), first) + F.cross_entropy(hide(end, video_mask), last)
        steps, margin = torch.arange(video.shape[1]), (0.1 * (last - first + 1).double()).round()
        inside = ((steps >= (first - margin)[:, None]) & (steps <= (last + margin)[:, None])).float()
        weights = (1 + inside) * video_mask
        total = F.binary_cross_entropy_with_logits(highlight, inside, weights, reduction="sum")
        return boundary + 5 * total / video_mask.sum()
