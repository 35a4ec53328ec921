"""F2G's first stage in PyTorch, with our names for the weights."""

import torch
import torch.nn.functional as F
from torch import nn

from vslnet import Depthwise


def attend(query, key, value, mask, heads):
    by_head = [x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (query, key, value)]
    return F.scaled_dot_product_attention(*by_head, mask[:, None, None]).transpose(1, 2).flatten(2)


class Mlp(nn.Module):
    def __init__(self, input_dim, hidden_dim, output_dim):
        super().__init__()
        self.linear1, self.linear2 = nn.Linear(input_dim, hidden_dim), nn.Linear(hidden_dim, output_dim)

    def forward(self, x):
        return self.linear2(F.gelu(self.linear1(x)))


class EncoderLayer(nn.TransformerEncoderLayer):
    """The stock weights, with a forward pass that skips the stock one's copies to a time-major layout."""

    def forward(self, x, mask):
        projected = F.linear(self.norm1(x), self.self_attn.in_proj_weight, self.self_attn.in_proj_bias)
        x = x + self.dropout1(self.self_attn.out_proj(attend(*projected.chunk(3, 2), mask, self.self_attn.num_heads)))
        return x + self.dropout2(self.linear2(self.dropout(F.gelu(self.linear1(self.norm2(x))))))


class TemporalLayer(nn.Module):
    def __init__(self, dim, heads, dropout):
        super().__init__()
        self.convolution, self.gate = Depthwise(dim, 11, bias=True), nn.Parameter(torch.ones(1))
        self.encoder = EncoderLayer(dim, heads, 4 * dim, dropout)

    def forward(self, x, mask):
        return self.encoder(x + self.gate * self.convolution(x, mask), mask)


class TemporalModule(nn.Module):
    def __init__(self, input_dim, dim, heads, dropout):
        super().__init__()
        self.norm, self.drop, self.input = nn.LayerNorm(input_dim), nn.Dropout(dropout), Mlp(input_dim, 2 * dim, dim)
        self.layers = nn.ModuleList(TemporalLayer(dim, heads, dropout) for _ in range(2))

    def forward(self, x, mask):
        x = self.input(self.drop(self.norm(x)))
        for layer in self.layers:
            x = layer(x, mask)
        return x


class CrossAttentionLayer(nn.Module):
    def __init__(self, dim, heads):
        super().__init__()
        self.queryNorm, self.sourceNorm, self.norm = (nn.LayerNorm(dim) for _ in range(3))
        self.query, self.keyValue, self.output = (nn.Linear(dim, width) for width in (dim, 2 * dim, dim))
        self.feedForward, self.heads = Mlp(dim, 2 * dim, dim), heads

    def forward(self, x, source, mask):
        key, value = self.keyValue(self.sourceNorm(source)).chunk(2, 2)
        x = x + self.output(attend(self.query(self.queryNorm(x)), key, value, mask, self.heads))
        return x + self.feedForward(self.norm(x))


class Predictor(nn.Module):
    def __init__(self, dim, heads):
        super().__init__()
        self.views, self.layer = nn.Embedding(2, dim), CrossAttentionLayer(dim, heads)
        self.norm, self.output = nn.LayerNorm(dim), nn.Linear(dim, dim)
        angles = torch.arange(128)[:, None] * 10_000 ** (-torch.arange(0, dim, 2) / dim)
        self.waves = torch.stack([angles.sin(), angles.cos()], 2).flatten(1)

    def forward(self, view, latents, positions, mask, steps):
        source = latents + self.waves[positions] + self.views.weight[view]
        distances = (torch.arange(steps)[:, None] - positions.masked_fill(~mask, -steps)[:, None]).abs()
        nearest = latents[torch.arange(len(latents))[:, None], distances.argmin(2)]
        return nearest + self.output(self.norm(self.layer(nearest + self.waves[:steps], source, mask)))


def sigreg(samples, directions):
    knots = torch.linspace(0, 3, 17)
    normal = torch.exp(-knots.square() / 2)
    weights = normal * torch.tensor([1] + [2] * 15 + [1]) * 3 / 16
    angles = (samples @ F.normalize(directions, dim=1).T)[..., None] * knots
    errors = (angles.cos().mean(0) - normal).square() + angles.sin().mean(0).square()
    return (errors @ weights).mean() * len(samples)


def draw_quarter(video_mask):
    """For each video, flags at a quarter of its steps."""
    ranks = torch.rand(video_mask.shape).masked_fill(~video_mask, 2).argsort(1).argsort(1)
    return ranks < (video_mask.sum(1, keepdim=True) / 4 + 0.5).long().clamp(min=1)


class PredictivePerception(nn.Module):
    def __init__(self, input_dim, dim, heads, dropout, sigregWeight):
        super().__init__()
        self.temporal, self.predictor = TemporalModule(input_dim, dim, heads, dropout), Predictor(dim, heads)
        self.weight = sigregWeight

    def loss(self, video, video_mask, drawn, directions):
        """`drawn` and `directions` are our draws. In training it makes its own."""
        if self.training:
            drawn, directions = draw_quarter(video_mask), torch.randn_like(directions)
        with torch.no_grad():
            target = self.temporal.eval()(video, video_mask)
        self.temporal.train(self.training)
        error, samples = 0, [target[video_mask]]
        for view, kept in enumerate([video_mask & (torch.arange(video.shape[1]) % 4 == 0), drawn.bool()]):
            positions = (~kept).argsort(dim=1, stable=True)[:, : kept.sum(1).max()]
            mask = kept.gather(1, positions)
            latents = self.temporal(video[torch.arange(len(video))[:, None], positions], mask)
            predicted = self.predictor(view, latents, positions, mask, video.shape[1])
            error = error + F.mse_loss(predicted[video_mask], samples[0], reduction="sum") / len(video)
            samples.append(latents[mask])
        return (1 - self.weight) * error + self.weight * sigreg(torch.cat(samples), directions)
