"""Moment-DETR in PyTorch, with our names for the weights. The fixtures and the benchmarks both use it."""

import math

import torch
import torch.nn.functional as F
from scipy.optimize import linear_sum_assignment
from torch import nn

from vslnet import InputProjection, Mlp


def edges(spans):
    center, width = spans.unbind(-1)
    return center - width / 2, center + width / 2


def giou(start, end, true_start, true_end):
    overlap = (torch.minimum(end, true_end) - torch.maximum(start, true_start)).clamp(min=0)
    union = end - start + true_end - true_start - overlap
    hull = torch.maximum(end, true_end) - torch.minimum(start, true_start)
    return overlap / union - (hull - union) / hull


def sine_positions(mask, dim):
    places = 2 * math.pi * mask.cumsum(1) / mask.sum(1, keepdim=True)
    angles = places[..., None] / 10000 ** (torch.arange(0, dim, 2) / dim)
    return torch.stack([angles.sin(), angles.cos()], 3).flatten(2) * mask[..., None]


def attend(layer, query, key, value, mask=None):
    """`nn.MultiheadAttention`, without its copies to a time-major layout."""
    projections = zip((query, key, value), layer.in_proj_weight.chunk(3), layer.in_proj_bias.chunk(3))
    by_head = [F.linear(*inputs).unflatten(2, (layer.num_heads, -1)).transpose(1, 2) for inputs in projections]
    keys = None if mask is None else mask[:, None, None]
    mixed = F.scaled_dot_product_attention(*by_head, keys, layer.dropout if layer.training else 0)
    return layer.out_proj(mixed.transpose(1, 2).flatten(2))


def residual(layer, x, norm, branch):
    return x + layer.dropout(branch(norm(x))) if layer.norm_first else norm(x + layer.dropout(branch(x)))


def feed_forward(layer):
    return lambda x: layer.linear2(layer.dropout(F.relu(layer.linear1(x))))


def self_attention(layer, positions, mask=None):
    def branch(x):
        placed = x + positions
        return attend(layer.self_attn, placed, placed, x, mask)

    return branch


class EncoderLayer(nn.TransformerEncoderLayer):
    def forward(self, x, mask, positions):
        x = residual(self, x, self.norm1, self_attention(self, positions, mask))
        return residual(self, x, self.norm2, feed_forward(self))


class DecoderLayer(nn.TransformerDecoderLayer):
    def forward(self, x, queries, memory, mask, positions):
        x = residual(self, x, self.norm1, self_attention(self, queries))
        x = residual(self, x, self.norm2, lambda x: attend(self.multihead_attn, x + queries, memory + positions, memory, mask))
        return residual(self, x, self.norm3, feed_forward(self))


class SimilarityInput(nn.Module):
    """At inference, and with the default scale."""

    def __init__(self, dim):
        super().__init__()
        self.convolution = nn.Conv1d(4, dim, 5, padding="same")

    def forward(self, video, mask, query, similarity):
        return 0.1 * video + self.convolution((similarity * mask[..., None]).mT).mT, 0.1 * query


def set_losses(spans, logits, truth, truth_mask, iou_scores):
    with torch.no_grad():
        overlaps = giou(*edges(spans[:, :, None]), *edges(truth[:, None]))
        cost = 10 * torch.cdist(spans, truth, p=1) - overlaps - 4 * logits.sigmoid()[..., None]
    found = [linear_sum_assignment(costs[:, :count]) for costs, count in zip(cost.numpy(), truth_mask.sum(1).tolist())]
    rows, moments, truths = torch.tensor([(row, *pair) for row, pairs in enumerate(found) for pair in zip(*pairs)]).T
    matched, target = spans[rows, moments], truth[rows, truths]
    if iou_scores:
        scored = F.binary_cross_entropy_with_logits(logits, (overlaps.relu() * truth_mask[:, None]).amax(2))
    else:
        # As published: a softmax over foreground and background. Only the difference of its two logits counts.
        labels = torch.ones(logits.shape, dtype=torch.long).index_put((rows, moments), torch.tensor(0))
        classes = torch.stack([logits, torch.zeros_like(logits)], 1)
        scored = F.cross_entropy(classes, labels, logits.new_tensor([1, 0.1]), reduction="none").mean()
    return {
        "l1": 10 * F.l1_loss(matched, target),
        "giou": (1 - giou(*edges(matched), *edges(target))).mean(),
        "class": 4 * scored,
    }


def ranking(scores, ratings, mask):
    pairs = (ratings[:, :, None] > ratings[:, None]) & mask[:, :, None] & mask[:, None]
    hinges = (0.2 + scores[:, None] - scores[:, :, None]).relu() * pairs
    return (hinges.sum((1, 2)) / pairs.sum((1, 2)).clamp(min=1)).mean()


class MomentDetr(nn.Module):
    def __init__(
        self, videoDim, textDim, dim, heads, queries, dropout, normFirst, anchors, iouScores, saliencyWeight, similarity=False
    ):
        super().__init__()
        self.video, self.query = InputProjection(videoDim, dim, 0.5), InputProjection(textDim, dim, 0.5, learnUnknown=True)
        self.similarity = SimilarityInput(dim) if similarity else None
        self.endpoints, self.queries = nn.Linear(2, dim), nn.Embedding(queries, dim)
        self.encoder, self.decoder = (
            nn.ModuleList(Layer(dim, heads, 4 * dim, dropout, norm_first=normFirst) for _ in range(2))
            for Layer in (EncoderLayer, DecoderLayer)
        )
        self.encoderNorm, self.decoderNorm = nn.LayerNorm(dim) if normFirst else nn.Identity(), nn.LayerNorm(dim)
        self.spanHead, self.classHead, self.saliencyHead = Mlp(dim, dim, 2), nn.Linear(dim, 1), nn.Linear(dim, 1)
        centers = ((torch.arange(queries) + 0.5) / queries).logit()
        self.anchors = torch.stack([centers, torch.full_like(centers, -1.5)], 1) if anchors else None
        self.iou_scores, self.saliency_weight = iouScores, saliencyWeight

    def forward(self, video, video_mask, query, query_mask, unknown=None, similarity=None):
        """Each decoder layer's spans and logits, and the saliency."""
        video, query = self.video(video), self.query(query, unknown)
        if self.similarity:
            video, query = self.similarity(video, video_mask, query, similarity)
        batch, steps, dim = video.shape
        shares = (torch.arange(steps)[:, None] + torch.arange(2)).to(video) / video_mask.sum(1)[:, None, None]
        memory = torch.cat([video + self.endpoints(6 * shares - 3), query], 1)
        mask = torch.cat([video_mask, query_mask], 1)
        positions = torch.cat([sine_positions(video_mask, dim), torch.zeros_like(query)], 1)
        for layer in self.encoder:
            memory = layer(memory, mask, positions)
        memory = self.encoderNorm(memory)

        queries = self.queries.weight.expand(batch, -1, -1)
        x, sets = 0.1 * queries, []
        for layer in self.decoder:
            x = layer(x, queries, memory, mask, positions)
            moments = self.decoderNorm(x)
            spans = self.spanHead(moments)
            if self.anchors is not None:
                spans = self.anchors + 0.3 * spans
            sets.append((spans.sigmoid(), self.classHead(moments).squeeze(2)))
        return sets, self.saliencyHead(memory[:, :steps]).squeeze(2)

    def losses(self, truth, truth_mask, inside, ratings=None, **inputs):
        sets, saliency = self(**inputs)
        by_layer = [set_losses(*predicted, truth, truth_mask, self.iou_scores) for predicted in sets]
        ranked = ranking(saliency, inside, inputs["video_mask"])
        if ratings is not None:
            ranked = ranked + ranking(saliency, ratings, inside > 0)
        summed = {name: sum(losses[name] for losses in by_layer) for name in by_layer[0]}
        return summed | dict(saliency=self.saliency_weight * ranked)

    def loss(self, **batch):
        return sum(self.losses(**batch).values())
