"""The full-length runs behind docs/papers.md, and its tables.

    python benchmarks/papers.py run [PATTERN ...] [--seeds N]
    python benchmarks/papers.py tables

``run`` works through the queue, most telling run first, and keeps a record of each finished one in
benchmarks/runs. It skips those that have a record, and resumes one that was stopped.
``tables`` rewrites the page's tables from the records alone.
"""

import argparse
import json
import re
import subprocess
import sys
from fnmatch import fnmatch
from importlib.metadata import version
from pathlib import Path
from typing import Any

import claims

RECORDS = Path(__file__).parent / "runs"
PAGE = Path(__file__).parents[1] / "docs" / "papers.md"
WIKIPEDIA, GLOVE = "reference/wikipedia-leads.txt.gz", "vectors/glove.6B.50d.subset.txt.gz"
CHANGES = {
    "norm": "model.decoder_norm=true",
    "heavy": "model.semantic_weight=10",
    "neighbours": "model.semantic_threshold=null",
}


def queue() -> dict[str, str]:
    """Each run's name, and its overrides for ``python -m topicgraph.run``."""
    graphbtm, avitm = "experiment=graphbtm_20ng_authors", "experiment=prodlda_20ng_authors"
    lda = (
        "model=lda model.inference=variational model.ranking=weight "
        "dataset=20ng_prodlda text.min_df=1 text.max_df=1.0"
    )
    newsgroups = {
        "graphbtm": graphbtm,
        "avitm": avitm,
        "lda": lda,
        "graphbtm_paper": "experiment=graphbtm_20ng",
        "avitm_paper": "experiment=prodlda_20ng",
        "graphbtm_no_residual": f"{graphbtm} model.residual=false",
        "graphbtm_sample_1": f"{graphbtm} model.sample_size=1",
        "graphbtm_sample_10": f"{graphbtm} model.sample_size=10",
        "avitm_sample_3": f"{avitm} model.sample_size=3",
        "graphbtm_shuffled": f"{graphbtm} dataset.order=shuffled",
    }
    also_at_100 = ("graphbtm", "avitm", "lda", "graphbtm_sample_1", "graphbtm_sample_10")
    runs = {}
    for topics in (50, 100):
        for name, overrides in newsgroups.items():
            if topics == 50 or name in also_at_100:
                runs[f"20ng-{topics}-{name}"] = f"{overrides} model.num_topics={topics}"
        short = 20 if topics == 50 else 50
        for corpus in ("trec", "googlenews"):
            presets = {model: f"{model}_{corpus}" for model in claims.NINE}
            if (corpus, short) == ("trec", 20):
                presets |= {f"dwgtm_no_{term}": f"dwgtm_trec_no_{term}" for term in claims.TERMS}
            for name, preset in presets.items():
                # TSC is scored with GloVe, so other vectors must say which words are alike.
                overrides = f"experiment={preset} word_vectors=minilm model.num_topics={short}"
                runs[f"{corpus}-{short}-{name}"] = overrides
    for setting, variants in claims.VARIANTS.items():
        for variant in variants:
            changes = " ".join(CHANGES[change] for change in variant.split("_"))
            runs[f"{setting}-dwgtm_{variant}"] = f"{runs[f'{setting}-dwgtm']} {changes}"
    for option, (_, other) in claims.SENSITIVITY.items():
        runs[f"trec-20-dwgtm_other_{option}"] = f"{runs['trec-20-dwgtm']} model.{option}={other}"
    return runs


def train(overrides: str, folder: Path) -> None:
    if (folder / "metrics.json").exists():
        return
    again = "trainer.resume" if (folder / "checkpoint.safetensors").exists() else "overwrite"
    command = [sys.executable, "-m", "topicgraph.run", *overrides.split(), f"{again}=true"]
    subprocess.run([*command, f'output_dir="{folder}"'], check=True, stdout=subprocess.DEVNULL)


def score(corpus: str, folder: Path) -> dict[str, Any]:
    import numpy as np

    from common import data_file
    from topicgraph import TopicModel, metrics
    from topicgraph.datasets import load_dataset, read_file
    from topicgraph.text.tokens.tokenizer import tokenize
    from topicgraph.vectors.vector_files import read_vectors

    model = TopicModel.load(folder / "model")
    topics = model.top_words()
    if corpus == "20ng":
        scores = {
            f"NPMI, {split}": metrics.npmi(topics, load_dataset("20ng_prodlda", split=split).texts)
            for split in ("train", "test")
        }
        in_order = load_dataset("20ng_prodlda", order="restored").texts
        scores[claims.LAU] = metrics.lau_npmi(topics, in_order)
    else:
        wikipedia = (tokenize(text, True) for text in read_file(data_file(WIKIPEDIA)).texts)
        scores = {
            "C_V": metrics.c_v(topics, wikipedia),
            "TSC": metrics.tsc(topics, read_vectors(data_file(GLOVE), model.vocabulary_)),
        }
    values = {name: found.value for name, found in scores.items()}
    own = json.loads((folder / "metrics.json").read_text(encoding="utf-8"))
    if corpus != "20ng":
        values |= {"NPMI": own["npmi"], "NMI": own["nmi"]}
    values["Diversity"] = metrics.diversity(topics).value
    values["Top theta"] = float(np.load(folder / "doc_topics.npy").max(1).mean())
    last = model.history_[-1] if model.history_ else {}
    return {
        "last_epoch": {name: round(value, 4) for name, value in last.items()},
        "scores": {name: round(value, 4) for name, value in values.items()},
        "topics": [" ".join(words) for words in topics],
    }


def run(patterns: list[str], seeds: int, output: Path) -> None:
    chosen = [name for name in queue() if any(fnmatch(name, pattern) for pattern in patterns)]
    if not chosen:
        sys.exit(f"No run matches. The runs are: {', '.join(queue())}.")
    RECORDS.mkdir(exist_ok=True)
    for seed in range(seeds):
        for name in chosen:
            path, overrides = RECORDS / f"{name}-{seed}.json", f"{queue()[name]} seed={seed}"
            if not path.exists():
                print(path.stem, flush=True)
                train(overrides, output / path.stem)
                record = {"run": name, "overrides": overrides, "torch": version("torch")}
                record |= score(name.partition("-")[0], output / path.stem)
                path.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def with_tables(page: str) -> str:
    """``page`` with each table that follows a ``<!-- name -->`` line made anew."""
    runs: claims.Runs = {}
    for path in sorted(RECORDS.glob("*.json")):
        record = json.loads(path.read_text(encoding="utf-8"))
        runs.setdefault(record["run"], []).append(record)
    tables = claims.tables({name: runs[name] for name in queue() if name in runs})
    return re.sub(
        r"<!-- ([\w ]+) -->\n(?:\|.*\n)*", lambda old: f"<!-- {old[1]} -->\n{tables[old[1]]}", page
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["run", "tables"])
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as 'trec-20-*'")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--output", type=Path, default=Path("outputs/papers"))
    args = parser.parse_args()
    if args.action == "run":
        run(args.patterns, args.seeds, args.output)
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
