"""Speed-ups as a bar chart in SVG, on a log scale."""

import math
from collections.abc import Iterator, Mapping
from html import escape

from results import times

_WIDTH, _TOP, _ROW, _BAR, _BOTTOM, _RIGHT, _MARGIN = 760, 72, 26, 16, 56, 56, 20
_LETTER_WIDTH = 7  # generous, for 13 pixels in the common sans-serif fonts
_INK, _FAINT, _GRID, _FASTER, _SLOWER = "#1f2328", "#59636e", "#dfe3e8", "#2f6fbf", "#c2453a"


def _ticks(lowest: float, highest: float) -> list[float]:
    """1, 2, 5, 10 and so on, just enough to take in both values and 1."""
    series = [step * 10.0**power for power in range(-4, 7) for step in (1, 2, 5)]
    start = max(tick for tick in series if tick <= min(lowest, 1))
    end = min(tick for tick in series if tick >= max(highest, 2))
    return [tick for tick in series if start <= tick <= end]


def _text(x: float, y: float, words: str, style: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(words)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {place} fill="{colour}"/>'


def _plot(speed_ups: Mapping[str, float], bottom: int) -> Iterator[str]:
    ticks = _ticks(min(speed_ups.values()), max(speed_ups.values()))
    left = min(_MARGIN + 10 + _LETTER_WIDTH * max(map(len, speed_ups)), _WIDTH // 2)
    span = _WIDTH - _RIGHT - left

    def place(ratio: float) -> float:
        return left + span * math.log(ratio / ticks[0]) / math.log(ticks[-1] / ticks[0])

    centred = f'text-anchor="middle" fill="{_FAINT}"'
    for tick in ticks:
        yield _box(place(tick) - 0.5, _TOP, 1, bottom - _TOP, _FAINT if tick == 1 else _GRID)
        yield _text(place(tick), bottom + 18, f"{tick:g}x", centred)
    yield _text(left + span / 2, bottom + 40, "Speed-up, on a log scale", centred)

    for row, (name, ratio) in enumerate(sorted(speed_ups.items(), key=lambda item: -item[1])):
        middle = _TOP + _ROW * (row + 0.5)
        start, end = sorted((place(1), place(ratio)))
        yield _text(left - 10, middle + 4.5, name, f'text-anchor="end" fill="{_INK}"')
        yield _box(start, middle - _BAR / 2, end - start, _BAR, _FASTER if ratio >= 1 else _SLOWER)
        # Keeps the grid from crossing the figure.
        yield _box(end + 1, middle - _BAR / 2, 40, _BAR, "white")
        yield _text(end + 6, middle + 4.5, times(ratio), f'font-weight="bold" fill="{_INK}"')


def draw(speed_ups: Mapping[str, float], title: str, subtitle: str) -> str:
    bottom = _TOP + _ROW * len(speed_ups)
    height = bottom + _BOTTOM
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}"'
        f' viewBox="0 0 {_WIDTH} {height}" role="img"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="13">',
        f"<title>{escape(title)}</title>",
        _box(0, 0, _WIDTH, height, "white"),
        _text(_MARGIN, 32, title, f'font-size="17" font-weight="bold" fill="{_INK}"'),
        _text(_MARGIN, 52, subtitle, f'fill="{_FAINT}"'),
        *_plot(speed_ups, bottom),
        "</svg>",
    ]
    return "".join(f"{line}\n" for line in lines)
