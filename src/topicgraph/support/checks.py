"""Checking settings against the annotations of whatever takes them."""

import difflib
import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, get_type_hints

import numpy as np
from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from topicgraph.errors import TopicGraphError
from topicgraph.wording import Setting

Count = Annotated[int, Field(ge=1)]
Natural = Annotated[int, Field(ge=0)]
AtLeastTwo = Annotated[int, Field(ge=2)]
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Probability = Annotated[float, Field(ge=0, lt=1)]


def check_value(key: str, value: object, annotation: Any) -> Any:
    """``value`` as a plain value of the annotated type, or an error that names ``key``."""
    adapter = TypeAdapter(annotation, config=ConfigDict(arbitrary_types_allowed=True))
    try:
        return adapter.validate_python(value.item() if isinstance(value, np.generic) else value)
    except ValidationError as error:
        reason = error.errors()[0]["msg"].replace("Input should", "it should")
        raise TopicGraphError(Setting(key, value), f" is not allowed: {reason}.") from None


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    known = list(known)
    close = difflib.get_close_matches(name, known, 1)
    return f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known)}."


def check_options(
    target: Callable[..., object], options: Mapping[str, object], prefix: str
) -> dict[str, Any]:
    """Every argument of ``target`` that has a default: its checked option, or that default."""
    hints = get_type_hints(target, include_extras=True)
    parameters = inspect.signature(target).parameters.values()
    values = {p.name: p.default for p in parameters if p.default is not p.empty}
    for name, value in options.items():
        if name not in values:
            raise TopicGraphError(
                "There is no setting ", Setting(prefix + name), f". {suggestion(name, values)}"
            )
        values[name] = check_value(prefix + name, value, hints.get(name, Any))
    return values
