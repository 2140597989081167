import itertools

import numpy as np
import pytest
from helpers import analysed, noisy_labels
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb

from clfreport_gui import evaluate, system
from clfreport_gui.core.formatting import Numbers
from clfreport_gui.outputs.figures import new_figure
from clfreport_gui.outputs.heatmap import draw_heatmap
from clfreport_gui.outputs.heatmap_grid import Grid
from clfreport_gui.outputs.palette import DARK, LIGHT
from clfreport_gui.request import FigureStyle

pytestmark = pytest.mark.filterwarnings("error")  # matplotlib warns of a glyph that no font has


def drawn(columns, cells="count", window=None, palette=LIGHT, **style):
    figure = new_figure(7, 5, 100, palette)
    canvas = FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, 1, 1))
    draw_heatmap(
        axes, Grid(analysed(columns).matrix, cells, Numbers(2, percent=True), FigureStyle(**style)), palette, "", window
    )
    canvas.draw()
    return axes, np.asarray(canvas.buffer_rgba())[::-1, :, :3].astype(int)


def numbers(axes):
    return [text for text in axes.texts if text.get_transform() is axes.transData]


def colour_at(axes, pixels, row, column):
    x, y = axes.transData.transform((column + 0.9, row + 0.9))
    return pixels[int(y), int(x)]


BIG_DIAGONAL = {"true": "aabb", "pred": "abab", "count": [12_000_000, 3, 1, 500]}


def test_axes_are_named_and_numbers_are_written_out():
    axes, _ = drawn(BIG_DIAGONAL, "both")
    assert (axes.get_ylabel(), axes.get_xlabel()) == ("True class", "Predicted class")
    assert [text.get_text() for text in numbers(axes)] == [
        *("12,000,000\n>99.9%", "TN", "3\n<0.1%", "FP"),
        *("1\n0.2%", "FN", "500\n99.8%", "TP"),
    ]


def test_a_strong_diagonal_does_not_hide_the_errors():
    axes, pixels = drawn(BIG_DIAGONAL)
    assert colour_at(axes, pixels, 0, 0) / 255 == pytest.approx(to_rgb(LIGHT.hits[-1]), abs=0.01)
    assert colour_at(axes, pixels, 0, 1) / 255 == pytest.approx(to_rgb(LIGHT.errors[-1]), abs=0.01)


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_text_is_readable_on_every_cell(palette):
    def luminance(colour):
        linear = np.where(colour <= 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)
        return linear @ (0.2126, 0.7152, 0.0722) + 0.05

    true, predicted = np.divmod(np.arange(144), 12)
    axes, pixels = drawn({"true": true, "pred": predicted, "count": 1 + np.arange(144)}, palette=palette)
    assert len(numbers(axes)) == 144
    for text in numbers(axes):
        column, row = text.get_position()
        pair = (
            luminance(np.array(to_rgb(text.get_color()))),
            luminance(colour_at(axes, pixels, row - 0.6, column - 0.52) / 255),
        )
        assert max(pair) / min(pair) > 4


@pytest.mark.skipif(system.lacks_chinese_font(), reason="needs a Chinese font")
@pytest.mark.parametrize("classes", [2, 10, 100, 1000])
def test_names_are_literal_inside_the_figure_and_apart(classes):
    names = np.array(["$0-$50", "混合林", *(f"a long name of class number {number}" for number in range(classes))])
    truth, predicted = noisy_labels(np.random.default_rng(0), 20 * classes, classes)
    axes, _ = drawn({"true": names[truth], "pred": names[predicted]})
    labels = [text for text in axes.texts if text not in numbers(axes)]
    boxes = [text.get_window_extent() for text in labels if text.get_rotation() % 90 == 0]
    assert "$0-$50" in [text.get_text() for text in labels if not text.get_parse_math()]
    assert all(axes.figure.bbox.contains(*corner) for text in labels for corner in text.get_window_extent().corners())
    assert not any(a.shrunk(0.9, 0.9).overlaps(b.shrunk(0.9, 0.9)) for a, b in itertools.combinations(boxes, 2))
    assert bool(numbers(axes)) == (classes <= 10)


@pytest.mark.parametrize("cell", [(7000, 123), (5000, 5001), (19_999, 0), (0, 19_999)])
def test_a_lone_error_among_20000_classes_shows_and_gets_its_number_on_zoom(cell):
    columns = {"true": [*range(20_000), cell[0]], "pred": [*range(20_000), cell[1]]}
    axes, pixels = drawn(columns)
    x, y = axes.transData.transform(cell[::-1]).astype(int)
    near = pixels[y - 4 : y + 5, x - 4 : x + 5]
    assert (near[..., 0] - near[..., 2] > 100).any()
    zoomed, _ = drawn(columns, window=tuple((place, place + 1) for place in cell))
    assert [text.get_text() for text in numbers(zoomed)] == ["1"]


def test_names_shrink_before_any_is_left_out():
    names = [f"kind {number}" for number in range(32)]
    axes, _ = drawn({"true": names, "pred": names})
    boxes = [text.get_window_extent() for text in axes.texts if text.get_position()[0] == 0]
    assert len(boxes) == len(names)
    assert all(upper.y0 >= lower.y1 - 1 for upper, lower in itertools.pairwise(boxes))


def test_margins_and_transposing_keep_each_rate_with_its_side():
    columns = {"true": "aabb", "pred": "abab", "count": [6, 2, 4, 8]}
    for transpose, beside in ((False, ["8", "75.0%", "12", "66.7%"]), (True, ["10", "60.0%", "10", "80.0%"])):
        axes, _ = drawn(columns, margins=True, transpose=transpose)
        assert [text.get_text() for text in axes.texts if text.get_position() in ((1, 0.5), (1, 1.5))] == beside
        assert axes.get_ylabel() == ("Predicted class" if transpose else "True class")
        assert {text.get_position(): text.get_text() for text in numbers(axes)}[1.5, 0.5] == "24"[transpose]


@pytest.mark.parametrize("size", [None, (3.3, 3.3)])
@pytest.mark.parametrize("classes", [3, 20])
def test_an_exported_name_is_never_cut(classes, size):
    names = [f"Deciduous broadleaf forest and shrubland (zone {number})" for number in range(classes)]
    axes = evaluate(names, names).plot(figure_size=size, title="Land cover")
    texts = [text.get_text().replace("\n", " ") for text in axes.texts]
    assert all(any(name in text for text in texts) for name in names)
    FigureCanvasAgg(axes.figure).draw()
    box = axes.figure.bbox.padded(1)
    assert all(box.contains(*corner) for text in axes.texts for corner in text.get_window_extent().corners())


def test_in_grey_hits_and_errors_still_differ():
    axes = evaluate(list("aabb"), list("abab")).plot(palette="grey")
    pixels = axes.images[0].get_array()[::2, ::2, :3].astype(int)
    assert np.ptp(pixels, axis=2).max() < 3
    assert pixels[0, 1, 0] - pixels[0, 0, 0] > 60


def test_a_matrix_of_shares_is_drawn_though_it_has_no_report(write, cli, tmp_path):
    source = write("true/predicted,cat,dog\ncat,0.83,0.17\ndog,0.25,0.75\n")
    assert cli(source).status == 1
    assert cli(source, "-o", tmp_path / "shares.svg").status == 0
    assert "0.83" in (tmp_path / "shares.svg").read_text("utf-8")
