"""matplotlib figures as inline SVG that follows the page's theme.

A chart is drawn about as wide as a phone, so its text is legible there and grows elsewhere.
"""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..text.markup import printable

WIDTH = 360
# The light theme's colours. In a page, the stylesheet's variable of each name takes over.
COLOURS = {
    "ink": "#1c2530",
    "muted": "#566270",
    "faint": "#b4bcc6",
    "rule": "#dfe3e8",
    "paper": "#fffffe",
    "accent": "#1a5fa8",
    "rare": "#7a3e9d",
}
INK, MUTED, FAINT, RULE, PAPER, ACCENT, RARE = COLOURS.values()
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "imbalance-report",
    "text.parse_math": False,
    "text.hinting": "none",
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "font.size": 12,
    "text.color": INK,
    "lines.solid_capstyle": "round",
}


@contextmanager
def chart_style() -> Iterator[None]:
    """matplotlib's defaults, not the user's. The browser draws the text, so no glyph is missed."""
    defaults = {k: v for k, v in matplotlib.rcParamsDefault.items() if not k.startswith("backend")}
    with matplotlib.rc_context(defaults | STYLE), warnings.catch_warnings(action="ignore"):
        yield


def canvas(
    height: float, left: float = 0, bottom: float = 0, top: float = 0, right: float = 0
) -> Axes:
    """Bare axes within margins given in points."""
    figure = Figure((WIDTH / 72, height / 72), frameon=False)
    box = left / WIDTH, bottom / height, 1 - (left + right) / WIDTH, 1 - (bottom + top) / height
    axes = figure.add_axes(box)
    axes.set_axis_off()
    return axes


def label(
    axes: Axes, x: float, y: float, text: str, dx: float = 0, dy: float = 0, **style: Any
) -> None:
    """Text at a point, moved by `dx` and `dy` points."""
    shift = matplotlib.transforms.Affine2D().translate(dx, dy)
    axes.text(x, y, printable(text), transform=axes.transData + shift, **style)


def round_ticks(low: float, high: float, most: int = 4) -> list[float]:
    ticks = MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high)
    return [round(float(tick), 12) for tick in ticks]


def plot_area(
    x_title: str,
    y_title: str,
    x_ticks: Sequence[tuple[float, str]],
    y_ticks: Sequence[tuple[float, str]],
    x_range: tuple[float, float] | None = None,
) -> Axes:
    """A grid with its labels. Plain lines and text draw much quicker than matplotlib's ticks."""
    left = 10 + 7 * max(len(text) for _, text in y_ticks)
    axes = canvas(260, left, bottom=42, top=30, right=20)
    start, end = x_range or (x_ticks[0][0], x_ticks[-1][0])
    bottom, top = y_ticks[0][0], y_ticks[-1][0]
    axes.set(xlim=(start, end), ylim=(bottom, top))
    axes.hlines([y for y, _ in y_ticks], start, end, RULE, linewidth=1, clip_on=False, zorder=0)
    for y, text in y_ticks:
        label(axes, start, y, text, -6, -4, ha="right", color=MUTED)
    for x, text in x_ticks:
        label(axes, x, bottom, text, 0, -17, ha="center", color=MUTED)
    label(axes, start, top, y_title, -left, 16, color=MUTED)
    label(axes, (start + end) / 2, bottom, x_title, 0, -36, ha="center", color=MUTED)
    return axes


def ticks(values: Sequence[float], show: Callable[[float], str]) -> list[tuple[float, str]]:
    return [(value, show(value)) for value in values]


def to_svg(axes: Axes, name: str) -> str:
    figure, written = axes.get_figure(root=True), io.StringIO()
    assert figure is not None
    FigureCanvasSVG(figure).print_svg(
        written, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    svg = written.getvalue()
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") :], flags=re.DOTALL)

    def restyle(tag: re.Match[str]) -> str:
        text = re.sub(r' id="[\w.]+_\d+"', "", " ".join(tag[0].split()))
        # Several charts share a page, and ids must stay unique.
        text = re.sub(r'( id="|url\(#|href="#)', rf"\1{name}-", text)
        text = re.sub(r"(\.\d\d)\d+", r"\1", text).replace("'DejaVu Sans'", "system-ui")
        for variable, colour in COLOURS.items():
            text = text.replace(colour, f"var(--{variable}, {colour})")
        return text

    return re.sub(r">\s+<", "><", re.sub(r"<[^>]*>", restyle, svg)).strip()
