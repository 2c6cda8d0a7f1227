"""Which columns of a table could hold the texts, by their names and their first cells."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from topicgraph.io.columns.headers import count_filled
from topicgraph.io.columns.names import TEXT_NAMES, fold
from topicgraph.io.dates.days import day_part, read_days

Columns = Mapping[str, Sequence[str]]

_LETTER = re.compile(r"[^\W\d_]")
# Thai, Lao, Myanmar, Khmer, kana and Han: scripts that put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_ANSWER = r"respon[sd]|answer|antwo|réponse|respuesta|resposta|risposta|ответ|odpowied|답변"
_FIRM = (
    r"develop|owner|seller|vendor|merchant|business|company|store|manage|agent|brand|host"
    r"|entwickl|inhaber|händler|dévelop|propri[eé]t|desarroll|propietario|desenvolv|svilupp"
    r"|разработ|продав|개발자"
)
# Alone, "response" and "answer" are a survey's words for the text.
_REPLY_NAME = re.compile(rf"repl(y|ies)|回[复覆]|返信|답글|^(?=.*({_ANSWER})).*({_FIRM})")
_REVIEW_NAME = re.compile(
    r"review|rezension|bewertung|\bavis\b|reseña|recensi|avaliaç|отзыв|评[论价]|レビュー|리뷰"
)
_ABSTRACT_NAME = re.compile(r"ab|abstracts?( note| text)?|résumé|resumen|resumo")
_HEADING_NAME = re.compile(r"(\b|_)(title|subject|headline|tit(el|re|olo)|t[ií]tulo|betreff)$")
_WORD = re.compile(r"[^\W\d_]+")
_CODE = re.compile(r"[\d@/]")
# A closed question has at most so many options. So many answers show that it is one.
_MOST_OPTIONS = 15
_FEWEST_PICKS = 30


def likely_text_columns(columns: Columns) -> list[str]:
    """One name if the choice is plain, none if there is no free text, or those to choose from."""
    called_text = [name for name in columns if re.fullmatch(r"text(_\d+)?", fold(name))]
    if called_text:
        return called_text
    closed = [name for name in columns if is_closed(columns[name]) and not _is_open_name(name)]
    if len(columns) == 1:
        return [] if closed else list(columns)
    free = {name: cells for name, cells in columns.items() if name not in closed}
    # Codes and names are the text only where nothing else can be, and the table is no survey.
    worded = {
        name: cells for name, cells in free.items() if _is_open_name(name) or _is_prose(cells)
    }
    likely = _choose(worded)
    if closed or any(mean_words(columns[name]) > 1.5 for name in likely):
        return likely
    undated = {name: cells for name, cells in columns.items() if not _is_dates(cells)}
    return _choose(undated)


def is_closed(cells: Sequence[str]) -> bool:
    """Whether many people picked from a few options, one each or several."""
    filled = [cell for cell in cells if cell.strip()]
    options = {fold(part) for cell in set(filled) for part in re.split("[;,|]", cell[:500])}
    is_few = len(options) <= min(_MOST_OPTIONS, len(filled) / 6)
    return len(filled) >= _FEWEST_PICKS and is_few and 0 < mean_words(list(options)) <= 8


def is_worded(cells: Sequence[str]) -> bool:
    return mean_words(cells) > 1.5 and _is_prose(cells)


def _choose(columns: Columns) -> list[str]:
    likely = _without_headings(_by_size(columns), columns)
    # A firm's replies are longer and fuller than the reviews that they answer.
    replies = [name for name in likely if _REPLY_NAME.search(fold(name))]
    others = {name: cells for name, cells in columns.items() if name not in (replies or likely)}
    written = [name for name in others if _is_written(others[name])]
    varied = [name for name in others if len(set(others[name])) > 1]
    named = [name for name in varied if _has_text_name(name) and mean_words(others[name]) >= 1]
    if replies:
        rivals = [name for name in others if name in written or name in likely]
        return named or (rivals + replies if rivals else likely)
    if any(_REVIEW_NAME.search(fold(name)) for name in likely):
        return likely
    is_answer = any(
        re.search(_ANSWER, fold(name)) or _is_formulaic(columns[name]) for name in likely
    )
    reviews = [name for name in written + named if _REVIEW_NAME.search(fold(name))]
    return list(dict.fromkeys(reviews + (written if is_answer else []) + likely))


def mean_words(cells: Sequence[str]) -> float:
    starts = [cell[:200] for cell in cells if cell.strip()]
    spaced = sum(bool(_LETTER.search(word)) for cell in starts for word in cell.split())
    unspaced = sum(len(_UNSPACED.findall(cell)) for cell in starts) / 2
    return max(spaced, unspaced) / max(len(starts), 1)


def _by_size(columns: Columns) -> list[str]:
    words = {name: mean_words(cells) for name, cells in columns.items()}
    # A column of nested JSON is named by its last key.
    named = [name for name in columns if fold(name).rpartition(".")[2] in TEXT_NAMES]
    prose = [name for name in columns if words[name] >= 3]
    # A category can be several words long, but it has few different values.
    variety = {name: len(set(columns[name])) for name in prose + named}
    likely = [name for name in variety if variety[name] * 4 > max(variety.values())]
    likely += [name for name in named if words[name] > 1.5]
    return (
        _without_remarks({name: columns[name] for name in likely})
        or [name for name in columns if words[name] > 1.5]
        or [name for name in columns if words[name] > 0]
    )


def _without_headings(likely: list[str], columns: Columns) -> list[str]:
    """A paper's abstract comes before all else, and any long text before its own title."""
    if abstracts := [name for name in likely if _ABSTRACT_NAME.fullmatch(fold(name))]:
        return abstracts
    words = {name: mean_words(columns[name]) for name in likely}
    return [
        name
        for name in likely
        if not (_HEADING_NAME.search(fold(name)) and 3 * words[name] <= max(words.values()))
    ]


def _is_prose(cells: Sequence[str]) -> bool:
    """Whether a column is something other than dates, codes, addresses, names or citations."""
    starts = _starts(cells)
    tokens = {cell for cell in starts if " " not in cell and not _UNSPACED.search(cell)}
    are_keys = len(tokens) == len(starts) >= _FEWEST_PICKS
    others = sum(
        (cell in tokens and bool(_CODE.search(cell))) or _is_name_list(cell) or "doi: 10." in cell
        for cell in starts
    )
    return not are_keys and not _is_dates(cells) and others <= 0.8 * len(starts)


def _is_dates(cells: Sequence[str]) -> bool:
    days = read_days([day_part(cell) for cell in _starts(cells)], "dmy")
    return sum(map(bool, days)) > 0.8 * len(days)


def _starts(cells: Sequence[str]) -> list[str]:
    """The start of each of the first filled cells."""
    return [cell.strip()[:200] for cell in cells if cell.strip()][:200]


def _is_name_list(cell: str) -> bool:
    """Whether a cell is like "Leeds", "Ada Smith" or "Smith, A.; van Dyk, B."."""
    names = [_WORD.findall(part) for part in re.split("[;,|&]| and ", cell)]
    words = [word for name in names for word in name]
    capitals = sum(word[0].isupper() for word in words)
    is_short = max(map(len, names)) <= 4
    is_title_case = capitals > 0.75 * len(words) and not cell.isupper()
    return is_short and is_title_case


def _is_open_name(name: str) -> bool:
    """Whether a name promises free text. An "answer" may be picked from a list."""
    return _has_text_name(name) and not re.search(f"{_ANSWER}|question", fold(name))


def _without_remarks(columns: Columns) -> list[str]:
    """Leave out a column that is mostly blank and holds little beside another."""
    sizes = {name: len("".join(cells)) for name, cells in columns.items()}
    return [
        name
        for name, cells in columns.items()
        if count_filled(cells) * 2 > len(cells) or sizes[name] * 3 >= max(sizes.values())
    ]


def _has_text_name(name: str) -> bool:
    """Whether a name ends in a word for a text, as ``Review Text`` and ``reviewBody`` do."""
    words = re.split(r"[\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    is_text = words[-1] in TEXT_NAMES or bool(_REVIEW_NAME.fullmatch(words[-1]))
    return is_text and not _REPLY_NAME.search(fold(name))


def _is_written(cells: Sequence[str]) -> bool:
    """Whether people typed a column when they cared to, however briefly.

    Names and places are in title case, and a category is seldom left blank.
    """
    filled = [cell[:200] for cell in cells if cell.strip()]
    is_optional = len(cells) / 10 < len(filled) < 0.8 * len(cells)
    is_titled = sum(cell.istitle() for cell in filled) > 0.8 * len(filled)
    return is_optional and not is_titled and len(set(filled)) >= 3 and mean_words(filled) > 1.3


def _is_formulaic(cells: Sequence[str]) -> bool:
    """Whether a third of the cells share a run of characters, as replies share "Thank you for"."""
    starts = [cell.casefold() for cell in _starts(cells)]
    length = 4 if _UNSPACED.search("".join(starts[:5])) else 12
    runs = Counter(
        run for cell in starts for run in {cell[i : i + length] for i in range(len(cell) - length)}
    )
    return max(runs.values(), default=0) * 3 > max(len(starts), 3)
