"""The Muon optimiser (Jordan and others, 2024), which learns in far fewer steps than Adam.

PyTorch's own works in bfloat16, which most CPUs only emulate, and takes no convolution kernels.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC, ROUNDS = (3.4445, -4.7750, 2.0315), 5


class Muon(torch.optim.Optimizer):
    def __init__(self, kernels: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(kernels, {'lr': 0.0, 'weight_decay': weight_decay})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for kernel in group['params']:
            average = self.state[kernel].setdefault('average', torch.zeros_like(kernel))
            average.lerp_(kernel.grad, 1 - MOMENTUM)
            direction = _orthogonal(kernel.grad.lerp(average, MOMENTUM).reshape(len(kernel), -1))
            # This size of step is Adam's, so that both optimisers take the same rate.
            rate = group['lr'] * 0.2 * max(direction.shape) ** 0.5
            kernel.mul_(1 - group['lr'] * group['weight_decay'])
            kernel.sub_(direction.view(kernel.shape), alpha=rate)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz rounds bring every singular value near 1."""
    a, b, c = QUINTIC
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(ROUNDS):
        gram = matrix @ matrix.T
        matrix = a * matrix + (b * gram + c * gram @ gram) @ matrix
    return matrix
