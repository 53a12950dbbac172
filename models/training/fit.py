"""The training loop that both networks share: seeded, resumable, and quick on a CPU."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ultralytics.optim.muon import muon_update
from ultralytics.utils.torch_utils import ModelEMA

from models.arrays import Image

WARM_UP_SHARE = 0.02
COOL_DOWN_SHARE = 0.6  # of the steps, over which the rate falls to nothing
MUON_RATE = 0.02
ADAM_RATE = 0.004
WIDEST_FOR_MUON = 128  # channels; on the classifier's wide head it would cost more than the step itself
WEIGHT_DECAY = 0.02
LARGEST_GRADIENT = 5.0
AVERAGE_EVERY_STEPS = 8
SAVE_EVERY_STEPS = 200


@dataclass(frozen=True)
class Task:
    network: Any
    batch: Callable[[np.random.Generator], tuple[Image, Any]]  # pictures and their targets
    loss: Callable[[Any, Any], Any]
    steps: int
    rate: float = 1.0  # a share of the full learning rates


def fit(task: Task, seed: int, result: Path, on_progress: Callable[[int], None]) -> None:
    """Train, and write an ultralytics checkpoint to `result`. Picks up from the state saved beside it."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = task.network.to(device, memory_format=torch.channels_last).train().requires_grad_()
    average = ModelEMA(network, decay=0.98, tau=20)
    optimiser = _Optimiser(network)
    state_file = result.with_suffix(".state")
    parts = {"network": network, "average": average.ema, "optimiser": optimiser.adam}
    done = 0
    if state_file.exists():
        state = torch.load(state_file, map_location=device)
        for name, part in parts.items():
            part.load_state_dict(state[name])
        done, average.updates, optimiser.momenta = state["done"], state["updates"], state["momenta"]
    for step in range(done + 1, task.steps + 1):
        pictures, targets = task.batch(np.random.default_rng([seed, task.steps, step]))
        planes = torch.from_numpy(pictures).to(device).flip(3).permute(0, 3, 1, 2) / 255
        with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
            output = network(planes)
        task.loss(output, torch.from_numpy(targets).to(device)).backward()
        share = step / task.steps
        optimiser.step(task.rate * min(1, share / WARM_UP_SHARE, (1.01 - share) / COOL_DOWN_SHARE))
        if step % AVERAGE_EVERY_STEPS == 0 or step == task.steps:
            average.update(network)
        if step % SAVE_EVERY_STEPS == 0:
            state = {name: part.state_dict() for name, part in parts.items()}
            _save(state | {"done": step, "updates": average.updates, "momenta": optimiser.momenta}, state_file)
        on_progress(step)
    trained = copy.deepcopy(average.ema).to("cpu", memory_format=torch.contiguous_format).half()
    _save({"model": trained, "train_args": {"task": trained.task, "imgsz": trained.yaml["imgsz"]}}, result)
    state_file.unlink(missing_ok=True)


class _Optimiser:
    """Muon for the inner convolutions, where it needs far fewer steps than Adam; Adam for the rest."""

    def __init__(self, network: Any) -> None:
        self.everything = list(network.parameters())
        self.inner = [p for p in self.everything if p.ndim == 4 and 4 < min(p.shape[:2]) <= len(p) <= WIDEST_FOR_MUON]
        self.momenta = [torch.zeros_like(p).flatten(1) for p in self.inner]
        rest = [p for p in self.everything if not any(p is other for other in self.inner)]
        self.adam = torch.optim.Adam(rest, ADAM_RATE, betas=(0.9, 0.99), fused=True)

    def step(self, rate: float) -> None:
        torch.nn.utils.clip_grad_norm_(self.everything, LARGEST_GRADIENT, foreach=True)
        self.adam.param_groups[0]["lr"] = ADAM_RATE * rate
        self.adam.step()
        with torch.no_grad():
            updates = muon_update([p.grad.flatten(1) for p in self.inner], self.momenta, beta=0.9)
            for weights, update in zip(self.inner, updates, strict=True):
                weights.mul_(1 - MUON_RATE * rate * WEIGHT_DECAY).sub_(
                    update.view(weights.shape), alpha=MUON_RATE * rate
                )
        for weights in self.everything:
            weights.grad = None


def _has_bfloat16(device: Any) -> bool:
    """Where the hardware lacks it, PyTorch emulates it, many times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _save(content: dict[str, Any], path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(content, partial)
    partial.replace(path)
