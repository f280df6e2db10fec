"""The segmentation network, from the few layers that OpenCV 4.5.4 runs quickly."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from posture_descriptor.people.network import CHANNELS


def _conv(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(_conv(width, inner), _conv(inner, width)[:2])

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(x + self.branch(x))


class UNet(nn.Module):
    """Gives three maps. `cells` has half the input's size: a person logit for each of the cell's
    four pixels, a floor logit, and the way in metres to the middle of the person's trunk.
    `turns` is coarse: logits for how many quarter turns would set the image upright.
    `geometry` has an eighth of the size: the way up (3) and the log of its weight, the cell's
    height above the floor and the log of its weight, and the logs of the errors to expect in the
    two weighted means."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList([
            _conv(CHANNELS, 16, 4, 2),
            nn.Sequential(_conv(16, 32, 3, 2), _conv(32, 32)),
            nn.Sequential(_conv(32, 64, 3, 2), _Residual(64, 64)),
            nn.Sequential(_conv(64, 96, 3, 2), _Residual(96, 64), _Residual(96, 64)),
        ])  # fmt: skip
        self.narrow = nn.ModuleList([_conv(96, 64, 1), _conv(64, 32, 1), _conv(32, 16, 1)])
        self.up = nn.ModuleList([_conv(64, 64), _conv(32, 32), _conv(16, 16)])
        self.cells = nn.Conv2d(16, 8, 1)
        self.turns = nn.Conv2d(96, 4, 1)
        self.coarse = nn.Sequential(_conv(96, 48, 1), _conv(48, 48))
        self.fine = _conv(64, 48, 1)
        self.geometry = nn.Sequential(_conv(48, 48, 1), nn.Conv2d(48, 8, 1))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        skips = []
        for stage in self.down:
            x = stage(x)
            skips.append(x)
        turns, coarse, ups = self.turns(x), self.coarse(skips.pop()), []
        for narrow, stage in zip(self.narrow, self.up, strict=True):
            x = stage(functional.interpolate(narrow(x), scale_factor=2.0) + skips.pop())
            ups.append(x)
        geometry = functional.interpolate(coarse, scale_factor=2.0) + self.fine(ups[0])
        return self.cells(x), turns, self.geometry(geometry)
