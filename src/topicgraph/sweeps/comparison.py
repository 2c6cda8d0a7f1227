"""What the jobs of a sweep show together, and the topic count that they speak for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from topicgraph.analysis.result import SCORE_NAMES
from topicgraph.metrics import stability
from topicgraph.sweeps.sweep_jobs import Job
from topicgraph.topics.counts import TermCounts

NUM_TOPICS = "model.num_topics"
SCORES = {"compression": "Compression", "stability": "Stability", **SCORE_NAMES}
SCORES |= {"accuracy": "Accuracy", "perplexity": "Perplexity"}
LOWER_IS_BETTER = ("perplexity",)
_OF_TOP_WORDS = frozenset({"stability", "npmi", "diversity", "c_v", "umass", "tsc"})
# Fewer topics are easier to read, so they win when they are this close to the best.
_TOLERANCE = 0.005


@dataclass(frozen=True)
class Spread:
    """``std`` is the sample standard deviation, which one seed does not have."""

    mean: float
    std: float | None

    def __format__(self, spec: str) -> str:
        return format(self.mean, spec) + ("" if self.std is None else f" ± {self.std:{spec}}")


@dataclass(frozen=True)
class Setting:
    """Jobs that differ in their seed alone. ``values`` has the other keys that were swept."""

    values: dict[str, str]
    jobs: list[Job]
    failed: int

    @property
    def series(self) -> dict[str, str]:
        """What it shares with the settings that differ from it in the topic count alone."""
        return {key: value for key, value in self.values.items() if key != NUM_TOPICS}

    @property
    def num_topics(self) -> int | None:
        return self.jobs[0].metrics["num_topics"] if self.jobs else None

    @property
    def warm_start(self) -> str:
        """Where the first topics came from, or ``no``. A resumed sweep may hold older jobs."""
        return self.jobs[0].metrics.get("warm_start", "not recorded") or "no"

    @property
    def ranking(self) -> str:
        """How the topics' top words were chosen."""
        return self.jobs[0].metrics.get("ranking", "not recorded")

    @cached_property
    def stability(self) -> list[np.ndarray]:
        """For each job, each topic's stability; empty without a second seed."""
        runs = [[topic["words"].split() for topic in job.topics] for job in self.jobs]
        return stability.topic_stability(runs) if len(runs) > 1 else []

    @cached_property
    def scores(self) -> dict[str, Spread]:
        seen: dict[str, list[Any]] = {k: [job.metrics.get(k) for job in self.jobs] for k in SCORES}
        # Two seeds make one comparison, which has no spread.
        compared = self.stability if len(self.jobs) > 2 else self.stability[:1]
        seen["stability"] = [topics.mean() for topics in compared]
        return {
            key: Spread(float(np.mean(v)), float(np.std(v, ddof=1)) if len(v) > 1 else None)
            for key, v in seen.items()
            if v and None not in v
        }

    @property
    def best(self) -> int:
        """The index of the job whose seed compresses best."""
        return int(np.argmax([job.metrics["compression"] for job in self.jobs]))


@dataclass(frozen=True)
class Recommendation:
    setting: Setting
    reason: str


@dataclass(frozen=True)
class Sweep:
    """``swept`` are the keys whose values differ between jobs, the seed included."""

    swept: list[str]
    settings: list[Setting]
    failures: list[Job]

    @property
    def finished(self) -> list[Setting]:
        return [setting for setting in self.settings if setting.jobs]

    @cached_property
    def series(self) -> list[list[Setting]]:
        """The finished settings, in groups that differ in the topic count alone, ascending."""
        groups: dict[str, list[Setting]] = {}
        for setting in self.finished:
            groups.setdefault(repr(setting.series), []).append(setting)
        return [sorted(group, key=lambda s: s.num_topics or 0) for group in groups.values()]

    @cached_property
    def recommendations(self) -> list[Recommendation]:
        return [recommend(group) for group in self.series if len(group) > 1]

    @property
    def scores(self) -> dict[str, str]:
        """The names of the scores that some setting has, by key."""
        return {k: name for k, name in SCORES.items() if any(k in s.scores for s in self.settings)}

    @property
    def mixes_rankings(self) -> bool:
        return _mix_rankings(self.finished)

    @property
    def caution(self) -> str:
        """Why some of its scores must not be compared; ``""`` if all may."""
        unlike = unlike_scores(self.finished)
        names = ", ".join(name for key, name in self.scores.items() if key in unlike)
        if self.mixes_rankings:
            return (
                f"Not comparable between rows that rank their words differently: {names}. "
                "A ranking alone changes them. To compare the models, give all one model.ranking; "
                f"a model that ranks by {TermCounts.ranking} has no other."
            )
        return names and (
            f"Not comparable between rows whose vocabularies differ: {names}. "
            "To compare the models, give all one text.min_df."
        )

    def is_recommended(self, setting: Setting) -> bool:
        return any(setting is advice.setting for advice in self.recommendations)

    def swept_values(self, job: Job) -> dict[str, str]:
        return {key: job.overrides.get(key, "") for key in self.swept}


def summarize(jobs: list[Job]) -> Sweep:
    keys = dict.fromkeys(key for job in jobs for key in job.overrides)
    swept = [key for key in keys if len({job.overrides.get(key) for job in jobs}) > 1]
    columns = [key for key in swept if key != "seed"]
    groups: dict[tuple[str, ...], list[Job]] = {}
    for job in jobs:
        groups.setdefault(tuple(job.overrides.get(key, "") for key in columns), []).append(job)
    settings = [
        Setting(
            dict(zip(columns, values, strict=True)),
            [job for job in group if not job.error],
            sum(bool(job.error) for job in group),
        )
        for values, group in groups.items()
    ]
    return Sweep(swept, settings, [job for job in jobs if job.error])


def unlike_scores(settings: Sequence[Setting]) -> frozenset[str]:
    """The scores that differ between these settings for their rankings or vocabularies alone."""
    sizes = {(one.jobs[0].task, one.jobs[0].metrics.get("num_words")) for one in settings}
    if len(sizes) > len({task for task, _ in sizes}):
        return _OF_TOP_WORDS | {"compression", "perplexity"}
    if not _mix_rankings(settings):
        return frozenset()
    # A model that counts its terms may read phrases, and so has other texts to compress.
    has_counts = any(setting.ranking == TermCounts.ranking for setting in settings)
    return _OF_TOP_WORDS | {"compression"} if has_counts else _OF_TOP_WORDS


def _mix_rankings(settings: Sequence[Setting]) -> bool:
    return len({setting.ranking for setting in settings}) > 1


def recommend(series: list[Setting]) -> Recommendation:
    """The fewest topics that compress the documents about as well as any number that was tried."""
    bits = [setting.scores["compression"].mean for setting in series]
    best = int(np.argmax(bits))
    chosen = next(i for i, b in enumerate(bits) if b >= bits[best] - _TOLERANCE * abs(bits[best]))
    counts = [setting.num_topics for setting in series]
    if bits[best] <= 0:
        reason = (
            "This is weak advice: with no count does a document's topic tell much about its "
            f"words, and {counts[chosen]} does about the least badly. The texts may be too "
            "short or too few, or have no clear themes."
        )
        return Recommendation(series[chosen], reason)
    others = " and ".join(
        f"{bits[i]:.3f} with {counts[i]}" for i in (chosen - 1, chosen + 1) if 0 <= i < len(series)
    )
    reason = (
        "Compression scores how well the topics sum up the documents; it falls both when themes "
        f"are mixed and when they are split. With {counts[chosen]} topics it is "
        f"{bits[chosen]:.3f}, against {others}. "
    )
    if chosen == best:
        reason += "No other count scores as high."
    else:
        reason += f"The best count, {counts[best]}, scores under {_TOLERANCE:.1%} higher."
    if chosen == len(series) - 1:
        reason += " It is the largest count tried, so try more topics too."
    elif chosen == 0 and counts[0] != 2:
        reason += " It is the smallest count tried, so try fewer topics too."
    return Recommendation(series[chosen], reason)


def protocols(settings: Iterable[Setting]) -> dict[str, list[str]]:
    """Each score's distinct protocols: several, if the jobs had different corpora."""
    found: dict[str, dict[str, None]] = {}
    for setting in settings:
        for job in setting.jobs:
            known = job.metrics["protocol"] | {"stability": stability.PROTOCOL}
            for key in setting.scores:
                found.setdefault(key, {})[known[key]] = None
    return {key: list(texts) for key, texts in found.items()}


def label(values: dict[str, str]) -> str:
    return " ".join(f"{key}={value}" for key, value in values.items())
