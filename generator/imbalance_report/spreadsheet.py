"""CSV files that a spreadsheet opens as plain text and numbers."""

import re

NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


def escape_formula(text: str) -> str:
    """An apostrophe keeps text such as =SUM(A1) from running as a formula."""
    dangerous = text.lstrip()[:1] in tuple("=+-@＝＋－＠") or text[:1] in ("\t", "\r")
    text = f"'{text}" if dangerous and not NUMBER.fullmatch(text) else text
    # Where a spreadsheet splits on semicolons or tabs, a formula could start after one.
    return re.sub(r"(?<=[;\t\r\n])(?=\s*[=+@-])", "'", text)
