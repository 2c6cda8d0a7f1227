"""The one training loop."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import rich.console
import rich.progress
import torch
from torch import Tensor

from topicgraph.discovery.sampling import distinct_rows
from topicgraph.errors import TopicGraphError
from topicgraph.graphs.bags import Documents
from topicgraph.training.batches import epoch_batches
from topicgraph.training.checkpoint import Checkpoint, Progress, restore, storable
from topicgraph.training.data import Precision, TrainingData
from topicgraph.training.devices import reseed
from topicgraph.training.inference import calibrate_batch_norm
from topicgraph.training.interrupt import deferred_interrupt
from topicgraph.training.module import Schedule, TopicModule
from topicgraph.training.monitor import Epoch, coherence, is_best, tensorboard_log
from topicgraph.training.warm_start import find_start, fit_encoder
from topicgraph.training.world import World
from topicgraph.wording import hint

_CHECKPOINT_SECONDS = 5.0
_MIN_IMPROVEMENT = 1e-4


def make_optimizer(model: torch.nn.Module, schedule: Schedule) -> torch.optim.Optimizer:
    if schedule.optimizer == "adadelta":
        return torch.optim.Adadelta(model.parameters(), schedule.learning_rate, rho=0.99)
    betas = (0.99 if schedule.optimizer == "adam99" else 0.9, 0.999)
    return torch.optim.Adam(model.parameters(), schedule.learning_rate, betas, fused=True)


def has_stalled(history: list[dict[str, float]], patience: int) -> bool:
    """Whether the last ``patience`` epochs failed to improve on the best loss before them."""
    if not 0 < patience < len(history):
        return False
    losses = [epoch["loss"] for epoch in history]
    best = min(losses[:-patience])
    return min(losses[-patience:]) > best - _MIN_IMPROVEMENT * abs(best)


def training_rows(model: TopicModule, data: TrainingData) -> np.ndarray:
    if model.skips_duplicates:
        return distinct_rows(data.corpus)
    return np.flatnonzero(data.corpus.lengths)


@dataclass
class Trainer:
    """Trains ``model`` in place. It reseeds torch: call it within ``private_randomness``."""

    model: TopicModule
    schedule: Schedule
    device: torch.device
    seed: int = 0
    world: World = field(default_factory=World)
    precision: Precision = "float32"
    checkpoint: Checkpoint | None = None
    verbose: bool = False

    def fit(self, data: TrainingData, resume: bool = False) -> list[dict[str, float]]:
        """Returns each epoch's mean loss terms, and its ``npmi`` where that was scored."""
        self.model.prepare(data)
        return self.fit_prepared(data, resume)

    def fit_prepared(self, data: TrainingData, resume: bool = False) -> list[dict[str, float]]:
        """:meth:`fit`, for a model that has built its graphs."""
        saved = self.world.share(self.checkpoint.read) if resume and self.checkpoint else None
        self.model.to(self.device).train()
        self.model.num_ranks = self.world.size
        self.documents = Documents(data.corpus, self.device, data.embeddings)
        self.optimizer = make_optimizer(self.model, self.schedule)
        self.progress = Progress()
        self.best: dict[str, Tensor] = {}
        if saved:
            self.best = restore(saved[0], self.model, self.optimizer)
            self.progress = saved[1]
        elif self.model.init != "random":
            self._warm_start(data)

        rows = training_rows(self.model, data)
        is_logged = self.schedule.tensorboard and self.world.rank == 0
        folder = (
            self.checkpoint.path.parent / "tensorboard" if is_logged and self.checkpoint else None
        )
        with tensorboard_log(folder, len(self.progress.history) + 1) as log:
            with self.world.parallel(self.model, self.device) as module:
                self._save()
                self._run(module, rows, log)
            self._check_last_update(rows)
            self._save()
            history = self._conclude(log)
        self.optimizer.zero_grad()
        self.model.num_ranks = 1
        with torch.no_grad():
            calibrate_batch_norm(self.model.eval(), self.documents, rows)
            self.model.finish()
        return history

    def _warm_start(self, data: TrainingData) -> None:
        start = self.world.share(lambda: find_start(self.model, data, self.seed))
        start = type(start)(**{name: part.to(self.device) for name, part in vars(start).items()})
        with torch.no_grad():
            self.model.start_from(start, self.documents)
        fit_encoder(self.model, self.documents, start, self.schedule)

    def _run(self, module: torch.nn.Module, rows: np.ndarray, log: Callable[[Epoch], None]) -> None:
        schedule, progress, size = self.schedule, self.progress, self.model.sample_size
        steps = len(epoch_batches(rows, schedule, size, (self.seed, 0), self.world, self.device))
        total = steps * schedule.max_epochs
        total = total if schedule.max_steps is None else min(total, schedule.max_steps)
        with deferred_interrupt() as interrupt, self._progress_bar() as bar:
            task = bar.add_task("Training", total=total)
            while (done := steps * len(progress.history)) + progress.step < total:
                if has_stalled(progress.history, schedule.patience):
                    break
                key = (self.seed, len(progress.history))
                batches = epoch_batches(rows, schedule, size, key, self.world, self.device)
                for batch in batches[progress.step : total - done]:
                    reseed(self.device, *key, progress.step, self.world.rank, 1)
                    self.model.steps_done = done + progress.step
                    self.step(module, batch, interrupt.is_set())
                    bar.update(task, completed=done + progress.step)
                if progress.step >= steps:
                    log(epoch := self._end_epoch())
                    bar.update(
                        task, description=f"Epoch {epoch['epoch']}, loss {epoch['loss']:.2f}"
                    )
            if interrupt.is_set() and self.world.size == 1:
                self._save()
                raise KeyboardInterrupt

    def _end_epoch(self) -> Epoch:
        progress, every = self.progress, self.schedule.coherence_every
        epoch = progress.current_epoch()
        if every and epoch["epoch"] % every == 0:
            epoch["npmi"] = self._coherence()
            if self.schedule.keep_best and is_best(epoch, progress.history):
                self.best = storable(self.model.state_dict())
        progress.history.append(epoch)
        progress.step, progress.sums = 0, {}
        return epoch

    @torch.no_grad()
    def _coherence(self) -> float:
        self.model.update_decoder()
        return coherence(self.model, self.documents.corpus)

    def _conclude(self, log: Callable[[Epoch], None]) -> list[Epoch]:
        """The history with its unfinished epoch and last score; the model gets the kept weights.

        None of this enters the checkpoint, so a run that goes on from there is as if never stopped.
        """
        history = [dict(epoch) for epoch in self.progress.history]
        if self.progress.step:
            log(unfinished := self.progress.current_epoch())
            history.append(unfinished)
        if self.schedule.coherence_every and history:
            if "npmi" not in (last := history[-1]):
                last["npmi"] = self._coherence()
                log({"epoch": last["epoch"], "npmi": last["npmi"]})
            if self.best and not is_best(last, history):
                self.model.load_state_dict(self.best)
        return history

    def step(self, module: torch.nn.Module, rows: Tensor, interrupted: bool = False) -> None:
        """One update, unless a term is not finite or any rank has been interrupted."""
        batch = self.model.collate(self.documents, self.model.choose_partners(rows))
        with torch.autocast(self.device.type, torch.bfloat16, self.precision == "bfloat16"):
            terms = module(batch)
        losses = torch.stack([term.float() for term in terms.values()])
        self.optimizer.zero_grad()
        losses.sum().backward()

        # The host waits here. All ranks see the same values, and so stop at the same step.
        report = torch.nn.functional.pad(losses.detach(), (0, 1), value=float(interrupted))
        *values, stop = self.world.mean(report).tolist()
        self._require_finite(dict(zip(terms, values, strict=True)))
        if stop:
            self._save()
            raise KeyboardInterrupt
        if time.monotonic() - self._saved_at > _CHECKPOINT_SECONDS:
            self._save()  # Before the update: these weights have just given a finite loss.

        self.optimizer.step()
        self.progress.step += 1
        for name, value in zip(terms, values, strict=True):
            self.progress.sums[name] = self.progress.sums.get(name, 0.0) + value

    @torch.no_grad()
    def _check_last_update(self, rows: np.ndarray) -> None:
        """No later step tries these weights, and finite ones can still overflow."""
        size = self.model.sample_size
        batch = epoch_batches(rows, self.schedule, size, (self.seed, 0), World(), self.device)[0]
        reseed(self.device, self.seed)
        terms = self.model(self.model.collate(self.documents, batch))
        self._require_finite({name: float(term) for name, term in terms.items()})
        if not all(weight.isfinite().all() for weight in self.model.parameters()):
            raise self._diverged("A weight")

    def _require_finite(self, terms: dict[str, float]) -> None:
        for name, value in terms.items():
            if not math.isfinite(value):
                raise self._diverged(f"The loss term '{name}'")

    def _save(self) -> None:
        if self.checkpoint and self.world.rank == 0:
            self.checkpoint.save(self.model, self.optimizer, self.progress, self.best)
        self._saved_at = time.monotonic()

    def _diverged(self, what: str) -> TopicGraphError:
        where = f"epoch {len(self.progress.history) + 1}, step {self.progress.step + 1}"
        kept = f"\nThe last good checkpoint is {self.checkpoint.path}." if self.checkpoint else ""
        return TopicGraphError(
            f"{what} is not finite at {where}. ",
            hint("Lower {trainer.learning_rate} (now "),
            f"{self.schedule.learning_rate:g}).{kept}",
        )

    def _progress_bar(self) -> rich.progress.Progress:
        console = rich.console.Console(stderr=True, quiet=not self.verbose or self.world.rank > 0)
        hidden = console.quiet or not (console.is_terminal or console.is_jupyter)
        return rich.progress.Progress(console=console, transient=True, disable=hidden)
