"""Word features from the leading eigenvectors of the word graph."""

import numpy as np
import scipy.linalg

from topicgraph.discovery.cache import per_corpus
from topicgraph.discovery.word_graph import association_graph
from topicgraph.support.matrices import multiply, row_maxima
from topicgraph.text.corpus import Corpus

_FREQUENCY_POWER = 0.3
_POWER_STEPS = 7


@per_corpus
def spectral_features(corpus: Corpus, channels: int) -> np.ndarray:
    """The :func:`spectrum` from a fixed start."""
    return spectrum(corpus, channels)


def spectrum(corpus: Corpus, channels: int, marks: np.ndarray | None = None) -> np.ndarray:
    r"""Word features :math:`D^{-1} U \sqrt{S}`, where :math:`U S U^T \approx D P D`.

    :math:`P` is the association graph with each row's maximum (at least 1) on the diagonal, and
    :math:`D` a power of the words' document frequencies. Without :math:`D`, tight cliques of rare
    words take over the eigenvectors. Without the diagonal, a word that stands alone has none.

    The last eigenvectors do not converge, and keep some of their random start. With ``marks``, any
    vector for each word, its start follows from that and not from its number, which changes
    whenever an earlier word is left out.
    """
    graph = association_graph(corpus)
    loops = np.maximum(row_maxima(graph), 1).reshape(-1, 1)
    frequency = np.maximum(corpus.presence.sum(0), 1).reshape(-1, 1)
    scale = (frequency / frequency.max()) ** _FREQUENCY_POWER

    def apply(x: np.ndarray) -> np.ndarray:
        x = scale * x
        return scale * (multiply(graph, x) + loops * x)

    # Randomised subspace iteration (Halko et al. 2011). Between the steps, an LU factor keeps
    # the columns apart as well as QR does, in less time.
    width = min(channels + 10, corpus.num_words)
    rng = np.random.default_rng(0)
    if marks is None:
        basis = rng.standard_normal((len(scale), width), np.float32)
    else:
        basis = np.sign(marks @ rng.standard_normal((marks.shape[1], width), np.float32))
    for _ in range(_POWER_STEPS - 1):
        basis = scipy.linalg.lu(apply(basis), permute_l=True, check_finite=False)[0]
    basis = scipy.linalg.qr(apply(basis), mode="economic", check_finite=False)[0]
    values, vectors = np.linalg.eigh((basis.T @ apply(basis)).astype(float))
    values, vectors = values[::-1][:channels], vectors[:, ::-1][:, :channels]
    features = basis @ (vectors * np.sqrt(values.clip(min=0))).astype(np.float32) / scale
    features /= np.sqrt(np.square(features).sum(1).mean())
    return np.pad(features, ((0, 0), (0, channels - features.shape[1])))


def spectrum_size(num_topics: int) -> int:
    """How many eigenvectors serve this many topics. Saved spectral models have this shape."""
    return max(160, num_topics)
