"""ETM, ECRTM, TSCTM and FASTopic against their reference, TopMost.

``losses`` gives both the same weights and a tiny batch, and compares the losses and their
gradients. ``fits`` scores whole fits on the STTM corpora, with 50 topics. Both need
``pip install --no-deps topmost==1.0.2 fastopic==1.0.1``, except ``fits --systems ours``.
"""

import argparse
import sys
import time
import types
from importlib import import_module
from importlib.util import find_spec

import numpy as np
import torch

from common import Table, mean_of
from topicgraph import TopicModel, metrics
from topicgraph.datasets import load_dataset
from topicgraph.models import Documents, TrainingData
from topicgraph.models.neural.etm import WORD_LENGTH
from topicgraph.models.neural.word_embeddings import pretrained_directions
from topicgraph.models.registry import find_model
from topicgraph.text.corpus import Corpus
from topicgraph.vectors.teacher import load_teacher
from topicgraph.vectors.word_vectors import load_word_vectors

REFERENCES = {
    "etm": "topmost.models.basic.ETM:ETM",
    "ecrtm": "topmost.models.basic.ECRTM.ECRTM:ECRTM",
    "tsctm": "topmost.models.basic.TSCTM.TSCTM:TSCTM",
    "fastopic": "fastopic._fastopic:fastopic",
}
CORPORA = ["sttm_googlenews", "sttm_searchsnippets", "sttm_stackoverflow", "sttm_biomedical"]
NUM_TOPICS, TOP_WORDS = 50, 15


def reference_class(name):
    """The network alone: its package's own import needs torchvision and much else."""
    module, kind = REFERENCES[name].split(":")
    package = module.partition(".")[0]
    if package not in sys.modules:
        if not (spec := find_spec(package)):
            sys.exit(f"{package} is missing: see --help.")
        sys.modules[package] = types.ModuleType(package)
        sys.modules[package].__path__ = list(spec.submodule_search_locations)
    return getattr(import_module(module), kind)


def tie(name, ours, words, topics, channels):
    """The reference network, and our weights for each of its own, by name."""
    head, kind = ours.head, reference_class(name)
    decoder = head.decoder
    if name == "fastopic":
        theirs = kind(topics)
        theirs.init(words, channels)
        theirs.DT_ETP.stop_thr = theirs.TW_ETP.stop_thr = 1e-6
        return theirs, {
            "topic_embeddings": decoder.topics,
            "word_embeddings": decoder.weight,
            "topic_weights": ours.topic_logits[:, None],
            "word_weights": decoder.word_logits[:, None],
        }
    first, second = ("encoder1.0", "encoder1.2") if name == "etm" else ("fc11", "fc12")
    hidden = ours.word_weight.size(1)
    weights = {
        f"{first}.weight": ours.word_weight.t(),
        f"{first}.bias": ours.bias if name == "etm" else torch.zeros(hidden),
        f"{second}.weight": ours.mlp[1].weight,
        f"{second}.bias": ours.mlp[1].bias,
        "fc21.weight": head.lin_mean.weight,
        "fc21.bias": head.lin_mean.bias,
    }
    if name == "tsctm":
        return kind(words, topics, hidden), weights | {
            "mean_bn.bias": head.norm.shift,
            "decoder_bn.bias": decoder.norm.shift,
            "fcd1.weight": decoder.weight,
            "topic_dist_quant._embedding.weight": ours.codebook,
        }
    weights |= {
        "fc22.weight": head.lin_log_var.weight,
        "fc22.bias": head.lin_log_var.bias,
        "word_embeddings": decoder.weight,
        "topic_embeddings": decoder.topics,
    }
    theirs = kind(words, embed_size=channels, num_topics=topics, en_units=hidden)
    if name == "ecrtm":
        theirs.ECR.stopThr = 1e-6
        theirs.ECR.epsilon = 0  # Its 1e-16 in each divisor outweighs the kernel of a far word.
        weights["mean_bn.bias"], weights["logvar_bn.bias"] = head.norm.shift.chunk(2)
        weights["decoder_bn.bias"] = decoder.norm.shift
    return theirs, weights


def compare_losses(name, seed):
    """Both run Sinkhorn's steps to convergence in float64, and draw the same noise."""
    size, words, topics, channels = 24, 60, 5, 16
    torch.manual_seed(seed)
    exact = {"sinkhorn_steps": 1000}
    options = {
        "etm": {"channels": channels, "hidden_channels": 12},
        "ecrtm": {"channels": channels, "hidden_channels": 12, "clustering_weight": 100.0} | exact,
        "tsctm": {"hidden_channels": 12},
        "fastopic": {"embedding_channels": channels, "document_epsilon": 1 / 3} | exact,
    }
    ours = find_model(name)(words, topics, **options[name])
    for weight in ours.parameters():
        weight.data.add_(0.1 * torch.randn_like(weight))
    corpus = Corpus.from_lists(torch.randint(words, (size, 7)).tolist(), words)
    vectors = torch.nn.functional.normalize(torch.randn(size, channels))
    batch = Documents(corpus).bags(torch.arange(size)[:, None])
    counts = torch.tensor(corpus.counts.toarray()).double()
    batch = batch._replace(weight=batch.weight.double(), embeddings=vectors)
    theirs, weights = tie(name, ours, words, topics, channels)
    theirs.double()
    if name == "fastopic":  # Its transports hold the masses under second names.
        weights["DT_ETP.b_dist"] = weights.pop("topic_weights")
        weights["TW_ETP.b_dist"] = weights.pop("word_weights")

    with torch.random.fork_rng([]):
        our_loss = sum(ours(batch).values())
    inputs = (counts, vectors) if name == "fastopic" else (counts,)
    their_loss = torch.func.functional_call(theirs, weights, inputs)["loss"]
    our_gradient, their_gradient = (
        torch.cat([part.flatten() for part in torch.autograd.grad(loss, [*ours.parameters()])])
        for loss in (our_loss, their_loss)
    )
    return {
        "loss": abs(our_loss.item() / their_loss.item() - 1),
        "gradient": float((our_gradient - their_gradient).norm() / their_gradient.norm()),
    }


def fit_ours(name, texts, embeddings, args, seed):
    params = {"word_vectors": args.vectors, "max_epochs": args.epochs, "random_state": seed}
    model = TopicModel(name, NUM_TOPICS, min_df=1, device="cpu", **params)
    theta = model.fit_transform(texts, embeddings=embeddings)
    return theta.argmax(1), model.top_words(TOP_WORDS)


def fit_reference(name, texts, embeddings, args, seed):
    """With its defaults, its trainer's settings, and the word vectors that ours starts from."""
    vocabulary = sorted({word for text in texts for word in text})
    ids = {word: number for number, word in enumerate(vocabulary)}
    corpus = Corpus.from_lists([[ids[word] for word in text] for text in texts], len(ids))
    counts = torch.tensor(corpus.counts.toarray())
    torch.manual_seed(seed)
    if name == "fastopic":
        vectors = torch.tensor(embeddings)
        model = reference_class(name)(NUM_TOPICS)
        model.init(len(ids), vectors.size(1))
    elif name == "tsctm":
        model = reference_class(name)(len(ids), num_topics=NUM_TOPICS)
    else:
        found = load_word_vectors(args.vectors, vocabulary, corpus).vectors
        start = pretrained_directions(TrainingData(corpus=corpus, word_vectors=lambda: found), 200)
        start = start.numpy() * (WORD_LENGTH if name == "etm" else 1)
        model = reference_class(name)(len(ids), num_topics=NUM_TOPICS, pretrained_WE=start)

    optimizer = torch.optim.Adam(model.parameters(), 0.002, fused=True)
    for _ in range(args.epochs or 200):
        if name == "fastopic":
            batches = [(counts, vectors)]
        else:
            batches = ((counts[rows],) for rows in torch.randperm(len(counts)).split(200))
        for batch in batches:
            optimizer.zero_grad()
            model(*batch)["loss"].backward()
            optimizer.step()
    with torch.no_grad():
        inputs = (vectors, vectors) if name == "fastopic" else (counts,)
        theta = model.eval().get_theta(*inputs)
        best = model.get_beta().topk(TOP_WORDS).indices.tolist()
    return theta.argmax(1).numpy(), [[vocabulary[word] for word in row] for row in best]


def measure(system, name, records, args, seed):
    embeddings = None
    if name == "fastopic" and system != "ours":
        embeddings = load_teacher(None, True, "cpu").encode(list(map(" ".join, records.texts)))
    fit = fit_reference if system == "topmost" else fit_ours
    start = time.process_time()
    labels, topics = fit(name, records.texts, embeddings, args, seed)
    return {
        "NMI": metrics.nmi(records.labels, np.asarray(labels)).value,
        "Diversity": len({word for words in topics for word in words}) / (NUM_TOPICS * TOP_WORDS),
        "CPU seconds": time.process_time() - start,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["losses", "fits"])
    parser.add_argument("--models", nargs="+", default=list(REFERENCES), choices=REFERENCES)
    parser.add_argument("--corpora", nargs="+", default=CORPORA[::2], choices=CORPORA)
    parser.add_argument(
        "--systems",
        nargs="+",
        default=["ours", "topmost"],
        choices=["ours", "sentences", "topmost"],
        help="'sentences' is ours, with sentence vectors for FASTopic",
    )
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--epochs", type=int, help="in place of each system's default")
    parser.add_argument("--vectors", default="minilm", help="a name, or a file of word vectors")
    args = parser.parse_args()
    torch.set_flush_denormal(True)  # Or tiny numbers slow the reference's Sinkhorn steps down.
    table, seeds = Table(), range(args.seeds)
    if args.what == "losses":
        torch.set_default_dtype(torch.float64)
        worst = 0.0
        for name in args.models:
            runs = [compare_losses(name, seed) for seed in seeds]
            errors = {key: max(run[key] for run in runs) for key in runs[0]}
            cells = {f"Relative error of the {key}": f"{errors[key]:.0e}" for key in errors}
            table.add({"Model": name, **cells})
            worst = max(worst, *errors.values())
        sys.exit(0 if worst < 1e-3 else "A model differs from its reference.")
    for corpus in args.corpora:
        records = load_dataset(corpus)
        for name in args.models:
            for system in args.systems:
                runs = [measure(system, name, records, args, seed) for seed in seeds]
                table.add({"Corpus": corpus, "Model": name, "System": system, **mean_of(runs)})


if __name__ == "__main__":
    main()
