import warnings
import numpy as np
from scipy import sparse


def unit(x):
    return x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-9)


def membership(clusters, k):
    return sparse.csr_array(
        (np.ones(len(clusters), "f"), clusters, np.arange(len(clusters) + 1)),
        shape=(len(clusters), k),
    )


def cluster_documents(corpus, W, emb, K, seed):
    from sklearn.cluster import KMeans

    F = unit(corpus.presence @ W)
    F = unit(F - F.mean(0))
    return (
        KMeans(min(K, len(F)), n_init=3 if K < 50 else 1, random_state=seed, max_iter=50)
        .fit(F)
        .labels_
    )
