"""Watching a run: its topics' coherence, and curves for TensorBoard."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.metrics.coherence import npmi_score
from topicgraph.metrics.score import TOP_WORDS
from topicgraph.metrics.windows import count_windows
from topicgraph.text.corpus import Corpus
from topicgraph.topics.ranking import RankingRules, best, relevance
from topicgraph.training.module import TopicModule
from topicgraph.wording import hint

Epoch = dict[str, float]


def coherence(model: TopicModule, corpus: Corpus) -> float:
    """The NPMI of the decoder's top words in ``corpus``.

    The topics' shares are not known before the documents are labelled. A ranking other than
    ``weight`` so becomes ``relevance`` among equally large topics.
    """
    scores = model.head.decoder.topic_word().detach().cpu().double().numpy()
    if model.ranking != "weight":
        scores = relevance(scores, np.full(len(scores), 1 / len(scores)), RankingRules.lift_power)
    words = list(map(str, range(corpus.num_words)))
    topics = [[words[word] for word in row] for row in best(scores, TOP_WORDS)]
    return npmi_score(count_windows(topics, corpus, words, None), "the corpus").value


def is_best(epoch: Epoch, history: list[Epoch]) -> bool:
    """Whether ``epoch`` is at least as coherent as every one of ``history`` that was scored."""
    return all(epoch["npmi"] >= other["npmi"] for other in history if "npmi" in other)


@contextmanager
def tensorboard_log(folder: Path | None, first_epoch: int) -> Iterator[Callable[[Epoch], None]]:
    """Gives a function that writes an epoch's values. Without a folder, it writes nothing."""
    if folder is None:
        yield lambda _: None
        return
    try:
        from torch.utils.tensorboard import SummaryWriter
    except ImportError:
        raise TopicGraphError(
            hint("{trainer.tensorboard} needs TensorBoard: pip install tensorboard.")
        ) from None

    # purge_step hides what an earlier run in this folder wrote from that epoch on.
    with SummaryWriter(str(folder), purge_step=first_epoch, flush_secs=10) as writer:

        def write(epoch: Epoch) -> None:
            for name in epoch.keys() - {"epoch"}:
                writer.add_scalar(name, epoch[name], int(epoch["epoch"]))

        yield write
