"""torch's fused Adam kernel, called directly.

`torch.optim` takes a second to import, and its bookkeeping outweighs a small graph's step.
"""

import torch
from torch import Tensor, nn


class Adam:
    def __init__(self, rate: float, *groups: tuple[list[nn.Parameter], float]) -> None:
        """Each group is some parameters and their weight decay."""
        self.rate = rate
        self.parameters = [parameter for parameters, _ in groups for parameter in parameters]
        self.steps = torch.zeros((), device=self.parameters[0].device)
        self.groups = [
            ([p.data for p in parameters], _zeros(parameters), _zeros(parameters), decay)
            for parameters, decay in groups
            if parameters
        ]

    def minimise(self, loss: Tensor) -> None:
        """Take one step down the gradient of `loss`."""
        gradients = iter(torch.autograd.grad(loss, self.parameters))
        self.steps += 1
        for values, means, squares, decay in self.groups:
            torch._fused_adam_(
                values,
                [next(gradients).contiguous() for _ in values],
                means,
                squares,
                [],
                [self.steps] * len(values),
                lr=self.rate,
                beta1=0.9,
                beta2=0.999,
                weight_decay=decay,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )


def _zeros(parameters: list[nn.Parameter]) -> list[Tensor]:
    return [torch.zeros_like(parameter) for parameter in parameters]
