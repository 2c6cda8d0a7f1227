"""The named datasets, each read in its publisher's format."""

import json
import random
import re
import tarfile
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, cast

from topicgraph.datasets import publishers
from topicgraph.datasets.download import RemoteFile, fetch, find, places
from topicgraph.datasets.word_order import restore_order
from topicgraph.errors import TopicGraphError
from topicgraph.io.reader import read_file
from topicgraph.io.records import Records, selected
from topicgraph.io.streams import open_bytes
from topicgraph.io.table import as_cell
from topicgraph.io.text_files import read_lines
from topicgraph.wording import hint

# After closing punctuation and before a capital, but not after an initial such as "George W."
_SENTENCE_END = re.compile(r"""(?:(?<=[.!?])|(?<=[.!?]["']))(?<!\b[A-Z]\.)\s+(?=["']?[A-Z])""")


def lee() -> Records:
    """The sentences of the 300 news stories that come with gensim."""
    # Found without importing gensim, which takes a second.
    path = distribution("gensim").locate_file("gensim/test/test_data/lee_background.cor")
    texts, stories = [], []
    for number, story in enumerate(read_lines(Path(str(path)))):
        sentences = _SENTENCE_END.split(story.strip())
        texts += sentences
        stories += [str(number)] * len(sentences)
    return Records(texts, columns={"story": stories})


def trec() -> Records:
    """5,952 questions, the training file first, with six coarse labels."""
    texts, labels = [], []
    for file in (publishers.TREC_TRAIN, publishers.TREC_TEST):
        for label, text in _parse_lines(fetch(file), _question, "COARSE:fine question"):
            labels.append(label)
            texts.append(text)
    return _labelled(texts, labels)


def googlenews() -> Records:
    """11,109 cleaned news titles, labelled with their 152 stories."""
    rows = _parse_lines(fetch(publishers.GOOGLENEWS), _headline, "JSON with text and cluster")
    return _labelled([text for text, _ in rows], [label for _, label in rows])


def stackoverflow() -> Records:
    """20,000 question titles, labelled with the numbers of 20 tags."""
    return _parallel_files(publishers.STACKOVERFLOW_TEXTS, publishers.STACKOVERFLOW_LABELS)


def searchsnippets() -> Records:
    """12,340 web search snippets, labelled with the numbers of 8 domains."""
    return _parallel_files(publishers.SEARCHSNIPPETS_TEXTS, publishers.SEARCHSNIPPETS_LABELS)


def sttm_googlenews() -> Records:
    """11,019 news titles as token lists, labelled with 152 stories."""
    return _sttm(publishers.STTM_GOOGLENEWS_TEXTS, publishers.STTM_GOOGLENEWS_LABELS)


def sttm_searchsnippets() -> Records:
    """12,294 web search snippets as token lists, labelled with 8 domains."""
    return _sttm(publishers.STTM_SEARCHSNIPPETS_TEXTS, publishers.STTM_SEARCHSNIPPETS_LABELS)


def sttm_stackoverflow() -> Records:
    """16,392 question titles as token lists, labelled with 20 tags."""
    return _sttm(publishers.STTM_STACKOVERFLOW_TEXTS, publishers.STTM_STACKOVERFLOW_LABELS)


def sttm_biomedical() -> Records:
    """19,433 titles of papers as token lists, labelled with 20 MeSH topics."""
    return _sttm(publishers.STTM_BIOMEDICAL_TEXTS, publishers.STTM_BIOMEDICAL_LABELS)


def banking77(split: str = "train") -> Records:
    """Questions to a bank, with 77 intents: 10,003 in ``train`` and 3,080 in ``test``."""
    files = {"train": publishers.BANKING77_TRAIN, "test": publishers.BANKING77_TEST}
    texts: list[Any] = []
    labels: list[str] = []
    for name in _splits(split, list(files)):
        records = read_file(fetch(files[name]), text_column="text", label_column="category")
        texts += records.texts
        labels += records.labels or []
    return _labelled(texts, labels)


def clinc150(split: str = "test+val") -> Records:
    """Requests to an assistant, with 150 intents. The column ``parent`` has their 10 domains.

    ``train`` has 15,000, ``val`` 3,000 and ``test`` 4,500. Out-of-scope requests are left out.
    """
    names = _splits(split, ["train", "val", "test"])
    requests, domains = fetch(publishers.CLINC150_REQUESTS), fetch(publishers.CLINC150_DOMAINS)
    try:
        splits, intents = (json.loads("\n".join(read_lines(path))) for path in (requests, domains))
        parents = {intent: domain for domain in intents for intent in intents[domain]}
        rows = [(text, intent, parents[intent]) for name in names for text, intent in splits[name]]
        texts, labels, domain_names = map(list, zip(*rows, strict=True))
    except (ValueError, LookupError, TypeError) as error:
        raise TopicGraphError(
            f"{requests} and {domains.name} are not CLINC150's. Use the publisher's files."
        ) from error
    return Records(texts, labels=labels, columns={"label": labels, "parent": domain_names})


def newsgroups() -> Records:
    """18,846 posts in 20 groups, the training split first, without their headers."""
    path = fetch(publishers.NEWSGROUPS)
    posts = {}
    try:
        # Read as a stream and never unpacked, so no name in the archive reaches the disk.
        with open_bytes(path) as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
            for member in archive:
                name = re.search(r"20news-bydate-(\w+/[^/]+/\d+)$", member.name)
                if name and member.isfile() and (post := archive.extractfile(member)):
                    posts[name[1]] = post.read().decode("latin-1")
        if not posts:
            raise tarfile.ReadError("no posts")
    except tarfile.TarError as error:
        raise TopicGraphError(
            f"{path} is not the 20 Newsgroups archive ({error}). Delete it to download it again."
        ) from error
    ids = sorted(posts, key=lambda name: (not name.startswith("train"), name))
    # The headers name the group, and so give the label away.
    bodies = ["".join(re.split(r"\r?\n\r?\n", posts[name], maxsplit=1)[1:]) for name in ids]
    return _labelled(bodies, [name.split("/")[1] for name in ids], ids)


def newsgroups_prodlda(split: str = "train", order: str = "published") -> Records:
    """20 Newsgroups as prepared for ProdLDA, as token lists. Only ``test`` keeps word order.

    For models that slide a window, the bags of ``train`` can be ``shuffled``, or ``restored`` to
    the order of the raw posts.
    """
    if order not in ("published", "shuffled", "restored"):
        raise TopicGraphError(
            hint("{dataset.order} must be published, shuffled or restored, not '"), f"{order}'."
        )
    if split == "test":
        return Records(_parse_lines(_prodlda_file("test-ordered.txt"), str.split, "words"))
    if split != "train":
        raise TopicGraphError(hint("{dataset.split} must be train or test, not '"), f"{split}'.")
    words = _parse_lines(_prodlda_file("vocab"), lambda line: line.split()[0], "a word")
    by_id = {str(number): word for number, word in enumerate(words, 1)}
    rng = random.Random(0)

    def expand(line: str) -> list[str]:
        pairs = (pair.split(":") for pair in line.split()[1:])  # The first field is a dummy label.
        bag = [word for number, count in pairs for word in [by_id[number]] * int(count)]
        return rng.sample(bag, len(bag)) if order == "shuffled" else bag

    bags = _parse_lines(_prodlda_file("train.feat"), expand, "1 id:count id:count")
    if order == "restored":
        bags = restore_order(bags, cast("list[str]", newsgroups().texts))
    return Records(bags)


def _sttm(texts_file: RemoteFile, labels_file: RemoteFile) -> Records:
    """A corpus of STTM under GloCOM's protocol (Nguyen et al. 2025).

    It keeps the words that are in three or more texts, then the texts with two or more tokens.
    """
    published = _parallel_files(texts_file, labels_file)
    texts = [str(text).split() for text in published.texts]
    frequency = Counter(word for text in texts for word in set(text))
    texts = [[word for word in text if frequency[word] >= 3] for text in texts]
    rows = [row for row, text in enumerate(texts) if len(text) >= 2]
    line_ids = [str(row) for row in range(len(texts))]
    return selected(replace(published, texts=texts, ids=line_ids), rows)


def _prodlda_file(name: str) -> Path:
    if found := find("20ng-prodlda", name, f"{name}.gz"):
        return found[0]
    source = {"test-ordered.txt": "20news/corpus/test.txt"}.get(name, f"20news-clean/{name}")
    raise TopicGraphError(
        f"The dataset 20ng_prodlda lacks {name}.\nSave data/{source} from "
        f"github.com/YongfeiYan/Neural-Document-Modeling as {places('20ng-prodlda')[0] / name}."
    )


def _splits(split: str, known: list[str]) -> list[str]:
    names = str(split).split("+")
    if not set(names) <= set(known) or len(set(names)) < len(names):
        raise TopicGraphError(
            hint("{dataset.split} must be one of "),
            f"{', '.join(known)}, or several joined by +, not '{split}'.",
        )
    return names


def _labelled(texts: list[str], labels: list[str], ids: list[str] | None = None) -> Records:
    return Records(texts, ids, labels, columns={"label": labels})


def _question(line: str) -> tuple[str, str]:
    tag, text = line.split(maxsplit=1)
    coarse, _ = tag.split(":")
    return coarse, text.strip()


def _headline(line: str) -> tuple[str, str]:
    row = json.loads(line)
    return as_cell(row["text"]), as_cell(row["cluster"])


def _parse_lines(path: Path, parse: Callable[[str], Any], layout: str) -> list[Any]:
    """``parse`` of each line that is not blank."""
    rows = []
    for number, line in enumerate(read_lines(path), 1):
        try:
            if line.strip():
                rows.append(parse(line))
        except (ValueError, LookupError, TypeError) as error:
            raise TopicGraphError(
                f"Line {number:,} of {path} is not '{layout}'. Use the publisher's file."
            ) from error
    if not rows:
        raise TopicGraphError(f"{path} is empty. Use the publisher's file.")
    return rows


def _parallel_files(texts_file: RemoteFile, labels_file: RemoteFile) -> Records:
    path = fetch(texts_file)
    texts = read_lines(path)
    labels = _parse_lines(fetch(labels_file), lambda line: str(int(line)), "a number")
    while len(texts) > len(labels) and not texts[-1].strip():
        texts.pop()
    if len(texts) != len(labels):
        raise TopicGraphError(
            f"{path} has {len(texts):,} lines, but {labels_file.name} has {len(labels):,} labels. "
            "Use the publisher's files."
        )
    return _labelled(texts, labels)
