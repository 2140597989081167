"""The colours of the window and the figures. Blue and orange stay apart for colour-blind eyes."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Palette:
    window: str
    paper: str
    ink: str
    faint_ink: str
    line: str
    empty: str
    accent: str
    selected: str
    hit: str
    error: str
    hits: tuple[str, ...]  # ramps, from few to many
    errors: tuple[str, ...]
    notice: str
    alarm: str
    series: tuple[str, ...]
    dashes: tuple[str, ...] = ("-",)  # of the series


LIGHT = Palette(
    window="#f1f3f6",
    paper="#ffffff",
    ink="#1c2330",
    faint_ink="#606a7a",
    line="#d7dce3",
    empty="#f5f6f8",
    accent="#2166b5",
    selected="#d6e6fa",
    hit="#2166b5",
    error="#c4540c",
    hits=("#e8f1fb", "#8fbbe8", "#1b5ca8"),
    errors=("#fff1e2", "#fbbf84", "#ea7a28"),
    notice="#fff5dc",
    alarm="#fde5e2",
    series=("#2166b5", "#d9690f", "#1b8a6b", "#a14fa3", "#6b7280", "#b89a00"),
)
DARK = Palette(
    window="#191c21",
    paper="#22262d",
    ink="#e6e9ee",
    faint_ink="#a0a9b7",
    line="#3a404b",
    empty="#282d35",
    accent="#6fb0f5",
    selected="#2d4a6d",
    hit="#6fb0f5",
    error="#f5a25d",
    hits=("#263549", "#2f62a0", "#74b3f7"),
    errors=("#3b3029", "#96541f", "#f39a4c"),
    notice="#3d3620",
    alarm="#4c2a29",
    series=("#6fb0f5", "#f5a25d", "#4fc7a4", "#d78fd9", "#b0b7c3", "#e3cd52"),
)

_BLUES = ("#f0f6fc", "#9ecae1", "#3a87c2", "#08306b")
_DASHES = ("-", "--", ":", "-.")
FOR_PRINT = {
    "standard": LIGHT,
    # With one ramp, hits and errors share one scale too.
    "blues": replace(
        LIGHT, empty="#f9fcff", hits=_BLUES, errors=_BLUES, series=("#08306b", "#3a87c2", "#85b8da"), dashes=_DASHES
    ),
    # The palest hit is darker than the darkest error.
    "grey": replace(
        LIGHT,
        ink="#000000",
        faint_ink="#555555",
        line="#d9d9d9",
        empty="#fcfcfc",
        accent="#222222",
        hits=("#777777", "#1a1a1a"),
        errors=("#f2f2f2", "#bdbdbd"),
        series=("#000000", "#666666", "#999999"),
        dashes=_DASHES,
    ),
}
