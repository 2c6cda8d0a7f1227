"""Bytes to text, by one call of chardet."""

# What people's programs save text in. Left to choose among all that it knows, chardet takes
# English with one accent for a DOS code page, and "+AGE-" or "~{" for an escape.
_ENCODINGS = """
    utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be ascii cp1250 cp1251 cp1252
    cp1253 cp1254 cp1255 cp1256 cp1257 cp874 koi8-r mac-roman cp932 euc-jp gb18030 big5 cp949
"""
# These rest on valid bytes or on a byte-order mark. Any other is a guess, which the user is told.
CERTAIN_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32")


class BrokenUtf8Error(ValueError):
    """The bytes are UTF-8, but for a few."""

    def __init__(self, line: int) -> None:
        super().__init__(f"line {line:,} has a character that is not valid UTF-8")
        self.line = line


def find_encoding(content: bytes) -> str:
    """The Python codec for some bytes."""
    import chardet

    found = chardet.detect(content, include_encodings=_ENCODINGS.split(), compat_names=False)
    # chardet names no encoding for what starts like another format, as "BMW" does like a bitmap.
    encoding = (found["encoding"] or "utf-8").replace("ascii", "utf-8")
    if encoding not in CERTAIN_ENCODINGS:
        _refuse_broken_utf8(content)
    return encoding


def _refuse_broken_utf8(content: bytes) -> None:
    """For one broken character chardet names a code page, which would garble all the others.

    Read as UTF-8, a real code page has three quarters or more of its characters broken.
    """
    # A U+FFFD that the file itself holds is no fault.
    text = content.replace("\ufffd".encode(), "¿".encode()).decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if 0 < text.count("\ufffd") <= beyond_ascii / 2:
        raise BrokenUtf8Error(text.count("\n", 0, text.index("\ufffd")) + 1)
