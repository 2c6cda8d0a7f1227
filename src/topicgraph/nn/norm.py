"""Batch normalisation that works on any batch and across CPU processes."""

import torch
import torch.nn.functional as F
from torch import Tensor


class _SumOverRanks(torch.autograd.Function):
    @staticmethod
    def forward(ctx: object, x: Tensor) -> Tensor:
        total = x.clone()
        torch.distributed.all_reduce(total)
        return total

    @staticmethod
    def backward(ctx: object, *grads: Tensor) -> Tensor:
        return _SumOverRanks.apply(grads[0].contiguous())


def sum_over_ranks(x: Tensor) -> Tensor:
    """The sum of every rank's ``x``, with gradients."""
    return _SumOverRanks.apply(x)


class BatchNorm(torch.nn.BatchNorm1d):
    """Batch norm with a learned shift and no learned scale, which could shrink to a collapse.

    With ``synchronize`` set, the statistics are those of all ranks' equally large batches.
    torch's ``SyncBatchNorm`` does that on GPUs only.
    """

    running_mean: Tensor
    running_var: Tensor
    momentum: float

    def __init__(self, channels: int) -> None:
        super().__init__(channels, affine=False)
        self.shift = torch.nn.Parameter(torch.zeros(channels))
        self.synchronize = False

    def reset_parameters(self) -> None:
        super().reset_parameters()
        if hasattr(self, "shift"):
            torch.nn.init.zeros_(self.shift)

    def forward(self, x: Tensor) -> Tensor:
        x = x.to(self.shift.dtype)
        if self.training and self.synchronize:
            return self._across_ranks(x) + self.shift
        from_batch = self.training and len(x) > 1
        statistics = (self.running_mean, self.running_var)
        # Given a bias but no weight, torch's CUDA kernel returns an empty gradient for the bias.
        x = F.batch_norm(x, *statistics, None, None, from_batch, self.momentum, self.eps)
        return x + self.shift

    def _across_ranks(self, x: Tensor) -> Tensor:
        count = len(x) * torch.distributed.get_world_size()
        mean = sum_over_ranks(x.sum(0)) / count
        variance = sum_over_ranks((x - mean).square().sum(0)) / count
        self.running_mean.lerp_(mean.detach(), self.momentum)
        self.running_var.lerp_(variance.detach() * count / max(count - 1, 1), self.momentum)
        return (x - mean) * (variance + self.eps).rsqrt()
