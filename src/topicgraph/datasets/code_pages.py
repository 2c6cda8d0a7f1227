"""Which legacy code page some bytes are in, where that can be told with confidence."""

import re

# charset-normalizer tells these apart, but it confuses the Latin code pages with one another.
_OTHER_SCRIPTS = "cp1251 koi8_r cp1253 cp1255 cp1256 cp874 cp932 euc_jp gb18030 cp950 cp949"
_MIN_EVIDENCE_BYTES = 40


def guess_code_page(sample: bytes) -> str | None:
    """The code page of text in a script other than Latin, or ``None`` if in any doubt."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    # Accents come one or two at a time, and another script as whole words.
    in_words = sum(len(run) for run in runs if len(run) > 2 and len(set(run)) > 1)
    if in_words < _MIN_EVIDENCE_BYTES or in_words * 3 < sum(map(len, runs)):
        return None

    from charset_normalizer import from_bytes

    # Without the ASCII between them, the words are not drowned by ids and dates.
    words = b" ".join(re.findall(rb"(?:[\x80-\xff][\x30-\x7e]?)+", sample))
    matches = list(from_bytes(words, cp_isolation=_OTHER_SCRIPTS.split()))
    if not matches or matches[0].chaos > 0.1:
        return None
    best, *rivals = matches
    is_clear = all(
        rival.chaos > best.chaos + 0.05 or rival.coherence < best.coherence - 0.1
        for rival in rivals
    )
    return best.encoding if is_clear else None
