"""ETM, ECRTM, TSCTM and FASTopic against their reference, TopMost.

``losses`` gives both the same weights and a tiny batch, and compares the losses and their
gradients. ``fits`` trains both with their defaults on two STTM corpora, and keeps records as
sttm.py does. Both need ``pip install --no-deps topmost==1.0.2 fastopic==1.0.1``.
"""

import argparse
import sys
import time
import types
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from itertools import product

import torch

import sttm
from common import Table
from topicgraph.models import Documents, TrainingData
from topicgraph.models.neural.etm import WORD_LENGTH
from topicgraph.models.neural.word_embeddings import pretrained_directions
from topicgraph.models.registry import find_model
from topicgraph.text.corpus import Corpus
from topicgraph.vectors.teacher import load_teacher
from topicgraph.vectors.word_vectors import load_word_vectors

EPOCHS = 200  # TopMost's default
REFERENCES = {
    "etm": "topmost.models.basic.ETM:ETM",
    "ecrtm": "topmost.models.basic.ECRTM.ECRTM:ECRTM",
    "tsctm": "topmost.models.basic.TSCTM.TSCTM:TSCTM",
    "fastopic": "fastopic._fastopic:fastopic",
}
SENTENCE_CHANNELS = 384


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


@cache
def sentence_vectors(corpus):
    """What both sides' FASTopic reads, as in its paper."""
    texts = [" ".join(words) for words in sttm.corpus_of(corpus).texts]
    return load_teacher(None, True, "cpu").encode(texts)


def fit_ours(name, corpus, seed):
    embeddings = sentence_vectors(corpus) if name == "fastopic" else None
    return sttm.measure(corpus, sttm.ROWS[name], seed, embeddings)


def new_reference(name, corpus, vocabulary):
    """With its defaults, and the word vectors that ours starts from."""
    kind = reference_class(name)
    if name == "tsctm":
        return kind(len(vocabulary), num_topics=sttm.NUM_TOPICS)
    if name == "fastopic":
        model = kind(sttm.NUM_TOPICS)
        model.init(len(vocabulary), SENTENCE_CHANNELS)
        return model
    found = load_word_vectors("minilm", vocabulary, corpus).vectors
    start = pretrained_directions(TrainingData(corpus=corpus, word_vectors=lambda: found), 200)
    start = start.numpy() * (WORD_LENGTH if name == "etm" else 1)
    return kind(len(vocabulary), num_topics=sttm.NUM_TOPICS, pretrained_WE=start)


def fit_topmost(name, corpus_name, seed):
    """As its trainers do: Adam at 0.002, on batches of 200 texts, or for FASTopic on all."""
    texts = sttm.corpus_of(corpus_name).texts
    vocabulary = sorted({word for text in texts for word in text})
    ids = {word: number for number, word in enumerate(vocabulary)}
    corpus = Corpus.from_lists([[ids[word] for word in text] for text in texts], len(ids))
    counts = torch.tensor(corpus.counts.toarray())
    vectors = torch.tensor(sentence_vectors(corpus_name)) if name == "fastopic" else None
    torch.manual_seed(seed)
    model = new_reference(name, corpus, vocabulary)
    optimizer = torch.optim.Adam(model.parameters(), 0.002, fused=True)
    start = time.process_time()
    for _ in range(EPOCHS):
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
        best = model.get_beta().topk(sttm.TOP_WORDS).indices.tolist()
    topics = [[vocabulary[word] for word in row] for row in best]
    return {
        "word_vectors": "minilm" if name in ("etm", "ecrtm") else None,
        "epochs": EPOCHS,
        "cpu_seconds": round(time.process_time() - start, 1),
        **sttm.scored(corpus_name, theta.argmax(1).numpy(), topics),
    }


def compare_fits(names, seeds):
    """Make the runs that have no record yet."""
    torch.set_flush_denormal(True)  # Or tiny numbers slow the reference's Sinkhorn steps down.
    for seed, name, corpus in product(seeds, names, sttm.TOPMOST_CORPORA):
        for row, fit in ((sttm.BESIDE_TOPMOST[name], fit_ours), (f"{name}_topmost", fit_topmost)):
            path = sttm.record_path(corpus, row, seed)
            if not path.exists():
                sttm.keep(path, fit(name, corpus, seed))
    sttm.write_tables()


def check_losses(names, seeds):
    torch.set_default_dtype(torch.float64)
    table, worst = Table(), 0.0
    for name in names:
        runs = [compare_losses(name, seed) for seed in seeds]
        errors = {key: max(run[key] for run in runs) for key in runs[0]}
        cells = {f"Relative error of the {key}": f"{errors[key]:.0e}" for key in errors}
        table.add({"Model": name, **cells})
        worst = max(worst, *errors.values())
    if not worst < 1e-3:
        sys.exit("A model differs from its reference.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["losses", "fits"])
    parser.add_argument("--models", nargs="+", default=list(REFERENCES), choices=REFERENCES)
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    compare = check_losses if args.what == "losses" else compare_fits
    compare(args.models, range(args.seeds))


if __name__ == "__main__":
    main()
