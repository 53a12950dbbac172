"""Makes a file's name safe to show on a terminal, or to keep in JSON."""

import unicodedata


def printable(text: str) -> str:
    """Control codes, line breaks and bytes that are not UTF-8 become spaces."""
    return "".join(" " if unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") else letter for letter in text)
