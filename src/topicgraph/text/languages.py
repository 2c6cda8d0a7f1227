"""The languages that have a stop list, by code and by name."""

from collections.abc import Sequence

from topicgraph.errors import TopicGraphError
from topicgraph.wording import hint

_LANGUAGES = """
    af:afrikaans ar:arabic bg:bulgarian bn:bengali br:breton ca:catalan cs:czech da:danish
    de:german el:greek en:english eo:esperanto es:spanish et:estonian eu:basque fa:persian
    fi:finnish fr:french ga:irish gl:galician gu:gujarati ha:hausa he:hebrew hi:hindi hr:croatian
    hu:hungarian hy:armenian id:indonesian it:italian ja:japanese ko:korean ku:kurdish la:latin
    lt:lithuanian lv:latvian mr:marathi ms:malay nl:dutch no:norwegian pl:polish pt:portuguese
    ro:romanian ru:russian sk:slovak sl:slovenian so:somali st:sotho sv:swedish sw:swahili th:thai
    tl:tagalog tr:turkish uk:ukrainian ur:urdu vi:vietnamese yo:yoruba zh:chinese zu:zulu
"""
CODE_OF_NAME = {entry[3:]: entry[:2] for entry in _LANGUAGES.split()}
CODES = sorted(CODE_OF_NAME.values())


def language_codes(language: str | Sequence[str]) -> list[str] | None:
    """The ISO codes that ``text.language`` names, or ``None`` if they are to be detected."""
    if isinstance(language, str):
        names = language.split(",")
    else:
        names = list(language) if isinstance(language, Sequence) else [language]
    names = [name.strip().lower() if isinstance(name, str) else repr(name) for name in names]
    if names == ["auto"]:
        return None
    if names == ["none"]:
        return []
    # A region, as in pt-BR, shares its language's list.
    codes = [CODE_OF_NAME.get(name, name.replace("_", "-").partition("-")[0]) for name in names]
    for name, code in zip(names, codes, strict=True):
        if code not in CODES:
            raise TopicGraphError(
                hint("{text.language}: there is no stop list for "),
                f"{name!r}. ",
                hint(
                    "Use auto, none (with your own {text.stop_words}), or English names or "
                    "codes out of: "
                ),
                f"{' '.join(CODES)}.",
            )
    return list(dict.fromkeys(codes))
