"""The page that lists every published report, and each report's way back to it."""

import html
import re
from collections import Counter

from ..report.text.language import Language
from .catalogue import Listing


def render_index(reports: dict[str, Listing]) -> str:
    from ..report.site.pages import environment, stylesheet

    spoken = Counter(listing.lang for listing in reports.values())
    language = Language(max(sorted(spoken), key=spoken.__getitem__, default="en"))
    template = environment(language, None).get_template("reports.html.j2")
    return template.render(reports=reports, stylesheet=stylesheet(None, standalone=True))


def with_link_back(files: dict[str, bytes], index_name: str, lang: str) -> dict[str, bytes]:
    """Added on publishing, since a report that is opened from its folder has no index above it."""
    label = html.escape(Language(lang).gettext("All reports"))
    link = f'<p class="all-reports"><a href="../{index_name}">← {label}</a></p>'.encode()

    def linked(page: bytes) -> bytes:
        return re.sub(rb'<article class="md-content__inner[^>]*>', lambda m: m[0] + link, page)

    return {name: linked(c) if name.endswith(".html") else c for name, c in files.items()}
