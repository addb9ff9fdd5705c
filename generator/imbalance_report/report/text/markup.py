"""Keep text as text in Markdown and HTML."""

import re

from markupsafe import Markup

CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# Punctuation that means something anywhere, then what means something at the start of a line.
MEANINGFUL = re.compile(r"""[\\`*_{}\[\]<>&#|"~$^]|^[-+=:!?]|(?<=\d)[.)](?=\s|$)""")


def printable(text: str) -> str:
    return CONTROL.sub(" ", text)


def escape(value: object) -> Markup:
    """Jinja's own escaping does not cover Markdown. Numeric entities are inert in both."""
    if isinstance(value, Markup):
        return value
    return Markup(MEANINGFUL.sub(lambda mark: f"&#{ord(mark[0])};", printable(str(value)).strip()))
