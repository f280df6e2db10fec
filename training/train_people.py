"""Train the person segmentation network on simulated rooms: python -m training.train_people"""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from posture_descriptor.people.network import CHANNELS
from training.room_examples import Pool
from training.unet import UNet

SHIPPED = Path(__file__).parents[1] / 'posture_descriptor' / 'models' / 'people.onnx'
BATCH, FRESH_VIEWS = 24, 4
SAVE_EVERY = 500
HAS_BFLOAT16 = torch.cpu.get_capabilities().get('avx512_bf16', False)  # emulated, it is slower


def losses(network: UNet, batch: list[Tensor]) -> tuple[Tensor, Tensor]:
    """The person loss of each example, and the losses of the floor, the offsets, the turns, the
    way up and the heights."""
    channels, person, weight, floor, offsets, turns, *geometry = batch
    with torch.autocast('cpu', torch.bfloat16, enabled=HAS_BFLOAT16):
        outputs = network(channels.contiguous(memory_format=torch.channels_last))
    cells, turn_logits, guesses = (output.float().contiguous() for output in outputs)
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
    others = [0.7 * floor_loss, 0.6 * offset_loss, 0.2 * turn_loss]
    return person_loss, torch.stack([*others, *_geometry_losses(guesses, *geometry)])


def _geometry_losses(guesses: Tensor, up: Tensor, heights: Tensor, judged: Tensor) -> list[Tensor]:
    """For each of the two: the cells' errors, that of their weighted mean, and how well the
    network foresaw the latter, as the scale of a Laplace distribution."""
    guesses, heights, judged = guesses.flatten(2), heights.flatten(1), judged.flatten(1)
    counted = judged.any(1) / (judged.any(1).sum() + 1e-6)
    even = judged / (judged.sum(1, keepdim=True) + 1e-6)
    found = []
    for misses, logits, log_errors in (
        (guesses[:, :3] - up[..., None], guesses[:, 3], guesses[:, 6]),
        (guesses[:, 4:5] - heights[:, None], guesses[:, 5], guesses[:, 7]),
    ):
        weights = (logits - 50 * ~judged).softmax(1)
        error = (misses * weights[:, None]).sum(2).norm(dim=1)
        log_error = (log_errors * weights.detach()).sum(1)
        each = (misses.norm(dim=1) * (even + weights)).sum(1)
        foreseen = (error.detach() + 0.01) / log_error.exp() + log_error
        found.append(((0.15 * each + 0.3 * error + 0.03 * foreseen) * counted).sum())
    return found


def export(network: UNet, path: Path) -> None:
    """With a static input: OpenCV 4.7 to 4.14 cannot load dynamic axes, and takes any size."""
    torch.onnx.export(
        network,
        (torch.zeros(1, CHANNELS, 96, 128),),
        path,
        opset_version=11,
        dynamo=False,
        input_names=['channels'],
        output_names=['cells', 'turns', 'geometry'],
    )


def _matrix(kernel: Tensor) -> Tensor:
    """Muon takes only matrices. This one shares its memory with a channels-last kernel."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def start_from(network: UNet, path: Path, channels: Tensor) -> None:
    """Take the weights of an exported network, as far as its layers go. Export folds each batch
    norm into its convolution, so the norms are measured again on these examples."""
    graph = onnx.load(path).graph
    arrays = {item.name: torch.tensor(numpy_helper.to_array(item)) for item in graph.initializer}
    saved = {node.name: node.input[1:] for node in graph.node if node.op_type == 'Conv'}
    modules, hooks = dict(network.named_modules()), []
    for name, module in modules.items():
        inputs = next((saved[key] for key in saved if _module_name(key) == name), None)
        if inputs is None:
            continue
        kernel, bias = (arrays[key] for key in inputs)
        module.weight.data.zero_()[:, : kernel.shape[1]] = kernel
        if module.bias is not None:
            module.bias.data.copy_(bias)
            continue
        # The norm undoes this scale, which gives the learning rate its usual effect.
        scale = 0.1 / (kernel.square().mean((1, 2, 3)).sqrt() + 1e-8)
        module.weight.data *= scale[:, None, None, None]

        def measure(norm: nn.Module, given: tuple[Tensor], scale=scale, bias=bias) -> None:
            norm.weight.data = given[0].std((0, 2, 3)) / scale
            norm.bias.data = given[0].mean((0, 2, 3)) / scale + bias

        hooks.append(modules[f'{name[:-1]}1'].register_forward_pre_hook(measure))
    with torch.no_grad():
        network(channels)
    for hook in hooks:
        hook.remove()


def _module_name(node: str) -> str:
    """From '/down.1/down.1.0/down.1.0.0/Conv' to 'down.1.0.0'."""
    scopes = node.split('/')[1:-1]
    kept = [a for a, b in zip(scopes, [*scopes[1:], ''], strict=True) if not b.startswith(f'{a}.')]
    return '.'.join(kept)


def train(steps: int, seed: int, checkpoint: Path, start: Path | None) -> UNet:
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
    if start and not first:
        start_from(network, start, torch.from_numpy(pool.draw(4 * BATCH)[1][0]))
    # A running mean of the weights is better than the last ones.
    mean = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.97), use_buffers=True)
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
        if step % 10 == 0:
            mean.update_parameters(network)
        pool.report(slots, person_losses.detach().numpy())
        history.append([person_losses.mean().item(), *other_losses.tolist()])
        if step % SAVE_EVERY == 0:
            print(step, np.mean(history[-SAVE_EVERY:], 0).round(4), file=sys.stderr)
            torch.save(
                (step, [item.state_dict() for item in stateful]), checkpoint.with_suffix('.new')
            )
            checkpoint.with_suffix('.new').replace(checkpoint)
            export(mean.module, checkpoint.with_suffix('.onnx'))
    return mean.module


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--steps', type=int, default=22_000)
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument(
        '--checkpoint', type=Path, default=Path('out/people.pt'), help='resumed if it exists'
    )
    parser.add_argument('--start', type=Path, help='an exported network to go on from')
    parser.add_argument('--out', type=Path, default=SHIPPED)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    options.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    export(train(options.steps, options.seed, options.checkpoint, options.start), options.out)


if __name__ == '__main__':
    main()
