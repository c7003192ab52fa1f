"""A training run that can be stopped at any moment and resumed from its checkpoint."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from datasets.render.paint import Rng, pick

T = TypeVar("T")  # a sample

Loss = Callable[[nn.Module, Sequence[T], Rng], Tensor]

_WARM_UP = 60  # steps
_DECAY = 0.65  # the share of the run, at its end, over which the rate falls to nothing
_SAVE_EVERY = 200  # steps


@dataclass(frozen=True, kw_only=True)
class Stage(Generic[T]):
    checkpoint: Path
    steps: int
    rate: float
    batch: int
    rendered: Sequence[T]
    real: Sequence[T] = ()
    real_share: float = 0.0

    def draw(self, rng: Rng) -> list[T]:
        real = round(self.batch * self.real_share) if self.real else 0
        pools = [self.real] * real + [self.rendered] * (self.batch - real)
        return [pick(rng, pool) for pool in pools]


class _Optimiser:
    """Muon for the hidden layers, which gets much further on a small budget; AdamW for the rest."""

    def __init__(self, network: nn.Module) -> None:
        weights = [weight for weight in network.parameters() if weight.requires_grad]
        self._hidden = [w for w in weights if w.ndim > 1 and len(w) >= 32 and w.shape[1] > 3]
        # Muon takes only matrices, so it is given flat views of the kernels.
        self._views = [_flat(weight.detach()) for weight in self._hidden]
        rest = [w for w in weights if all(w is not hidden for hidden in self._hidden)]
        self.parts: tuple[torch.optim.Optimizer, ...] = (
            torch.optim.Muon(self._views, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0),
        )

    def step(self, rate: float) -> None:
        for view, weight in zip(self._views, self._hidden, strict=True):
            view.grad = None if weight.grad is None else _flat(weight.grad)
        for part in self.parts:
            part.param_groups[0]["lr"] = rate
            part.step()


def _flat(weight: Tensor) -> Tensor:
    return weight.permute(0, 2, 3, 1).view(len(weight), -1) if weight.ndim == 4 else weight


def train(network: nn.Module, loss: Loss[T], stage: Stage[T]) -> None:
    """Bring the network to the end of the stage. Each step's batch depends on its number alone."""
    for weight in network.parameters():
        if weight.ndim == 4:
            weight.data = weight.data.contiguous(memory_format=torch.channels_last)
    optimiser, start = _Optimiser(network), 0
    if stage.checkpoint.exists():
        saved = torch.load(stage.checkpoint)
        network.load_state_dict(saved["network"])
        for part, state in zip(optimiser.parts, saved["optimiser"], strict=True):
            part.load_state_dict(state)
        start = saved["step"]
    network.train()
    halved = bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    losses = []
    steps = range(start + 1, stage.steps + 1)
    progress = tqdm(steps, stage.checkpoint.stem, stage.steps, initial=start, mininterval=2)
    for step in progress:
        rng = np.random.default_rng([stage.steps, step])
        with torch.autocast("cpu", enabled=halved):
            value = loss(network, stage.draw(rng), rng)
        network.zero_grad()
        torch.autograd.backward(value)
        left = (stage.steps - step + 1) / (_DECAY * stage.steps)
        optimiser.step(stage.rate * min(step / _WARM_UP, 1, left))
        losses.append(value.item())
        if step % _SAVE_EVERY == 0 or step == stage.steps:
            progress.set_postfix(loss=f"{np.mean(losses[-_SAVE_EVERY:]):.4f}")
            states = [part.state_dict() for part in optimiser.parts]
            partial = stage.checkpoint.with_suffix(".part")
            torch.save(
                {"network": network.state_dict(), "optimiser": states, "step": step}, partial
            )
            partial.replace(stage.checkpoint)
    network.eval()
