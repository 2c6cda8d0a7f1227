"""What a fit's results will need, loaded while a teacher keeps the fit waiting."""

from functools import cache
from importlib import import_module

from topicgraph.report.page.rendering import compile_templates

_LIBRARIES = ("pandas", "pyarrow.compute", "xlsxturbo")


@cache
def load_for_results() -> None:
    for name in _LIBRARIES:
        import_module(name)
    compile_templates()
