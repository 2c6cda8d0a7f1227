"""A dataset is a function that returns ``Records``."""

import ast
import importlib
import inspect

from topicgraph.datasets import Records


def docstrings(modules: list[str]) -> Records:
    """The docstrings of some modules' functions, labelled with their module."""
    ids, texts, labels = [], [], []
    for name in modules:
        source = inspect.getsource(importlib.import_module(name))
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.FunctionDef) and (text := ast.get_docstring(node)):
                ids.append(f"{name}:{node.lineno}")
                texts.append(text)
                labels.append(name)
    return Records(texts=texts, ids=ids, labels=labels)
