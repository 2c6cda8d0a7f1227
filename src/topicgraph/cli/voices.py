"""How the commands word a setting or an edit for their users."""

import json
import shlex

from topicgraph.cli.flags import FLAGS
from topicgraph.topics.edits import Drop, Edit, Merge, Split, Update
from topicgraph.wording import Route, Setting, Voice, worded

_FLAG_OF_KEY = {flag.key: flag.name for flag in reversed(FLAGS)}  # A key's first flag names it.
_FLAG_OF_KEY["dataset.path"] = "the file's name"
_SWITCHES = {(f.key, f.options.get("const", True)): f.name for f in FLAGS if f.value is None}


class HydraVoice(Voice):
    """Settings are ``key=value``, and edits are made in the editor or the workbook."""

    workbook = "results.xlsx (report.workbook=true writes it)"
    editor = "run topicgraph open on this run (report.workbook=true keeps the rows for that)"

    def word(self, part: object) -> str:
        match part:
            case Setting():
                return self.setting(part)
            case Route():
                return worded(part.in_commands)
            case Merge(groups=[[heir, *others]]):
                rows = ", ".join(map(str, others))
                return self._typed(f"{heir} under merge_into for {rows}")
            case Drop():
                return self._typed(f"x under drop for {', '.join(map(str, part.topics))}")
            case Split():
                return self.editor
            case Update():
                return "run topicgraph update on this file"
        return str(part)

    def setting(self, setting: Setting) -> str:
        if setting.value is ...:
            return setting.key
        if isinstance(setting.value, list):
            return f"{setting.key}=[{','.join(map(str, setting.value))}]"
        return f"{setting.key}={_plain(setting.value)}"

    def _typed(self, what: str) -> str:
        return f"{self.editor}; or type {what} in {self.workbook}, and run topicgraph edit"


class FlagVoice(HydraVoice):
    """Settings are flags, where they have one."""

    workbook = "results.xlsx"
    editor = "run topicgraph open on this run"

    def can_set(self, setting: Setting) -> bool:
        return setting.key in _FLAG_OF_KEY

    def setting(self, setting: Setting) -> str:
        if not self.can_set(setting):
            return f"{super().setting(setting)} (in python -m topicgraph.run)"
        flag = _FLAG_OF_KEY[setting.key]
        if isinstance(setting.value, bool):
            return _SWITCHES.get((setting.key, setting.value), flag)
        if setting.value is ...:
            return flag
        if setting.key == "text.stop_words" and isinstance(setting.value, list):
            return f"{flag} and a file that lists {', '.join(setting.value)}"
        values = setting.value if isinstance(setting.value, list) else [setting.value]
        return " ".join(f"{flag} {shlex.quote(_plain(value))}" for value in values)


class EditorVoice(FlagVoice):
    """On the editor's page, advice that is an edit has a button."""

    def word(self, part: object) -> str:
        return "see below what that would do" if isinstance(part, Edit) else super().word(part)


def _plain(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool | None) else str(value)
