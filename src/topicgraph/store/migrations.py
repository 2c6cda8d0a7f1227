"""From the ``model.json`` and the checkpoints of each earlier format to today's.

Each step writes out what the code of its time held and its files did not, so that an old model
gives the answers that it always gave. Nothing here may follow a change of today's defaults.
"""

import inspect
from dataclasses import asdict
from pathlib import Path
from typing import Any

from topicgraph.fitting.settings import TRAINING_PARAMS
from topicgraph.models.protocol import Model
from topicgraph.store import older_runs
from topicgraph.topics import tree
from topicgraph.topics.taxonomy import Topics
from topicgraph.training.data import Inputs, Signature

Index = dict[str, Any]

FORMAT_VERSION = 3
# The graph models' defaults up to format 2, where today's differ.
_WARM = {"variant": "paper", "init": "spectral", "ranking": "cohesion"}
_PRINTED_WEIGHTS = {"cooccurrence_weight": 0.1, "semantic_weight": 0.1, "entropy_weight": 1.0}
_GRAPH_DEFAULTS: dict[str, Index] = {
    "dwgtm": _WARM | {"gcn_channels": [100, 100], **_PRINTED_WEIGHTS},
    "graphbtm": _WARM | {"hidden_channels": [100, 100]},
}


def migrate(index: Index, run: Path) -> Index:
    """``run`` is the folder above the model's, which has what older models did not carry."""
    if index["format_version"] < 2:
        index = _to_format_2(index)
    if index["format_version"] < 3:
        index = _to_format_3(index, run)
    return index


def complete_topics(index: Index, topics: Topics, model: Model) -> Topics:
    """Format 1 had no suggested names and no parents. They follow from the restored model."""
    if index["format_version"] > 1:
        return topics
    return topics.suggest_names().group(tree.suggested_count(len(topics)), model.topic_vectors())


def migrate_checkpoint(saved: Signature, now: Signature, network: type, data: Inputs) -> Signature:
    """An older checkpoint lacks the settings that came later, and knows no vectors by content.

    ``now`` is the signature of the run that resumes it, on ``data``.
    """
    options = inspect.signature(network).parameters
    unsaid = {f"model.{name}": str(option.default) for name, option in options.items()}
    if saved.get("model") in _GRAPH_DEFAULTS:
        unsaid["model.variant"] = "paper"
    unsaid |= {"trainer.keep_best": "False", "the word vectors": now.get("the word vectors", "")}
    signature = unsaid | saved
    if data.embeddings is not None and saved["the sentence vectors"] == str(data.embeddings.shape):
        signature["the sentence vectors"] = now["the sentence vectors"]
    return signature


def _to_format_2(index: Index) -> Index:
    """Topics get ids in their order. No checksum guards these numbers."""
    topics = index["topics"]
    mapping = topics["mapping"]
    names = topics["names"]
    if sorted(set(mapping)) != list(range(len(names))):
        raise ValueError("the topics' numbers do not agree")
    ranking = {"lift_power": 2, "cohesion_power": 2, "cohesion_floor": 1e-3}
    rules = {"version": 1, "max_word_length": 64}
    return index | {
        "state": {"theme_scale": 10.0, "word_weight": 0.6},
        "topics": {
            "mapping": mapping,
            "entries": [{"id": f"T{k}", "name": name} for k, name in enumerate(names, 1)],
            "retired": {},
            "pools": mapping if len(names) < len(mapping) else None,
            "words": topics | ranking,
        },
        "last_update": {},
        "cleaning": None,
        "text": index["text"] | {"rules": rules, "terms": None},
    }


def _to_format_3(index: Index, run: Path) -> Index:
    index = {"passages": None, "text_facts": {}} | index
    index["params"] = {"by": "text"} | index["params"]
    index = {"edits": [], "ledger": [], "carried": asdict(older_runs.carried(run))} | index
    index["audited"] = {}
    if index["cleaning"]:
        index["cleaning"] = {"placeholders": [], "notices": [], "sentences": []} | index["cleaning"]
    if older := _GRAPH_DEFAULTS.get(index["model"]):
        index["options"] = older | index["options"]
        index["params"]["model_options"] = older | (index["params"].get("model_options") or {})
    if index["model"] == "distilled":
        ramps: Index = {f"view{number}.ramp": [] for number in range(index["state"]["views"])}
        defaults = {"count_power": 0, "max_novelty": 1, "grain": 20, "silence": None}
        index["state"] = ramps | defaults | index["state"]
        index["topics"]["words"] = {"partner_score": 0} | index["topics"]["words"]
        index["params"] |= TRAINING_PARAMS  # It ignored them, and a refit would refuse them.
    return index
