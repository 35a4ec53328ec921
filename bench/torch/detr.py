"""Moment-DETR in PyTorch, with our names for the weights. The fixtures and the benchmarks both use it."""

import math

import torch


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
