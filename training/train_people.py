"""Train the person segmentation network on simulated rooms: python -m training.train_people"""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from posture_descriptor.people.network import CHANNELS
from training.room_examples import Pool
from training.unet import UNet

SHIPPED = Path(__file__).parents[1] / 'posture_descriptor' / 'models' / 'people.onnx'
BATCH, FRESH_VIEWS = 24, 4
SAVE_EVERY = 500
HAS_BFLOAT16 = torch.cpu.get_capabilities().get('avx512_bf16', False)  # emulated, it is slower


def losses(network: UNet, batch: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The person loss of each example, and the losses of the floor, the offsets and the turns."""
    channels, person, weight, floor, offsets, turns = batch
    with torch.autocast('cpu', torch.bfloat16, enabled=HAS_BFLOAT16):
        outputs = network(channels.contiguous(memory_format=torch.channels_last))
    cells, turn_logits = (output.float().contiguous() for output in outputs)
    entropy = functional.binary_cross_entropy_with_logits

    logits, truth = functional.pixel_shuffle(cells[:, :4], 2)[:, 0], person.float()
    person_loss = entropy(logits, truth, weight, reduction='none').mean((1, 2)) * 4
    found = logits.sigmoid() * weight
    overlap, total = (found * truth).sum((1, 2)), (found + truth * weight).sum((1, 2))
    person_loss = person_loss + 0.5 * (1 - (2 * overlap + 150) / (total + 150))

    weight = weight[:, ::2, ::2]
    floor_loss = entropy(cells[:, 4], floor.float(), (weight > 0).float())
    on_people = weight * truth[:, ::2, ::2]
    misses = functional.smooth_l1_loss(cells[:, 5:], offsets, reduction='none', beta=0.05).sum(1)
    offset_loss = (misses * on_people).sum() / (on_people.sum() + 1)
    turn_loss = functional.cross_entropy(turn_logits.mean((2, 3)), turns)
    return person_loss, torch.stack([0.7 * floor_loss, 0.6 * offset_loss, 0.2 * turn_loss])


def export(network: UNet, path: Path) -> None:
    """With a static input: OpenCV 4.7 to 4.14 cannot load dynamic axes, and takes any size."""
    torch.onnx.export(
        network,
        (torch.zeros(1, CHANNELS, 96, 128),),
        path,
        opset_version=11,
        dynamo=False,
        input_names=['channels'],
        output_names=['cells', 'turns'],
    )


def _matrix(kernel: Tensor) -> Tensor:
    """Muon takes only matrices. This one shares its memory with a channels-last kernel."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def train(steps: int, seed: int, checkpoint: Path) -> UNet:
    torch.manual_seed(seed)
    network = UNet().to(memory_format=torch.channels_last)
    kernels = [p for p in network.parameters() if p.ndim == 4 and len(p) > 8]
    others = [p for p in network.parameters() if p.ndim != 4 or len(p) <= 8]
    matrices = [_matrix(kernel.detach()) for kernel in kernels]
    optimisers = [
        torch.optim.Muon(matrices, weight_decay=0.03, adjust_lr_fn='match_rms_adamw'),
        torch.optim.AdamW(others, weight_decay=0),
    ]
    stateful, first = [network, *optimisers], 0
    if checkpoint.exists():
        first, states = torch.load(checkpoint)
        for item, state in zip(stateful, states, strict=True):
            item.load_state_dict(state)
    pool = Pool(np.random.default_rng([seed, first]))
    pool.renew(1500)
    history = []
    for step in range(first + 1, steps + 1):
        pool.renew(FRESH_VIEWS)
        slots, batch = pool.draw(BATCH)
        person_losses, other_losses = losses(network, [torch.from_numpy(item) for item in batch])
        network.zero_grad()
        (person_losses.mean() + other_losses.sum()).backward()
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = _matrix(kernel.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]['lr'] = 4e-3 * min(step / 100, 1, 1.4 * (1.01 - step / steps))
            optimiser.step()
        pool.report(slots, person_losses.detach().numpy())
        history.append([person_losses.mean().item(), *other_losses.tolist()])
        if step % SAVE_EVERY == 0:
            print(step, np.mean(history[-SAVE_EVERY:], 0).round(4), file=sys.stderr)
            torch.save(
                (step, [item.state_dict() for item in stateful]), checkpoint.with_suffix('.new')
            )
            checkpoint.with_suffix('.new').replace(checkpoint)
            export(network, checkpoint.with_suffix('.onnx'))
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--steps', type=int, default=22_000)
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument(
        '--checkpoint', type=Path, default=Path('out/people.pt'), help='resumed if it exists'
    )
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    options.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    export(train(options.steps, options.seed, options.checkpoint), options.out)


if __name__ == '__main__':
    main()
