import shutil

import pandas as pd
from helpers import EXAMPLES
from PIL import Image
from PySide6.QtWidgets import QApplication, QLabel

from clfreport_gui.pipeline.browsing import images

SHAPES = EXAMPLES / "shapes.csv"


def tiles(user):
    gallery = user.space.rows.samples.gallery
    user.qtbot.waitUntil(lambda: gallery.count > 0 and gallery.tile(min(gallery.count, 7) - 1) is not None)
    return [tile for place in range(gallery.count) if (tile := gallery.tile(place))]


def test_one_click_on_a_cell_shows_its_pictures_surest_first(user):
    user.drop(SHAPES)
    assert len(tiles(user)) < 80  # only those in sight
    user.click_heatmap(1, 0)
    rows = pd.read_csv(SHAPES).query("true == 'hexagon' and predicted == 'circle'")
    shown = tiles(user)
    assert [round(tile.confidence, 2) for tile in shown] == sorted(rows["prob_circle"].round(2), reverse=True)
    assert all((tile.true, tile.predicted) == ("hexagon", "circle") and tile.image.pixels for tile in shown)
    gallery = user.space.rows.samples.gallery
    user.click(gallery.viewport(), gallery.area_of(0).center().toPoint())
    assert user.space.inspector.title.text() == f"Line {rows['prob_circle'].idxmax() + 2}: hexagon → circle"


def test_images_elsewhere_are_pointed_at_once(user, tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    user.open(shutil.copy(SHAPES, tmp_path / "a/b"))
    user.press("Choose their folder")
    user.pick_file(EXAMPLES / "shapes")
    assert all(tile.image.pixels for tile in tiles(user))


def test_what_cannot_be_shown_gets_a_placeholder(user, write, tmp_path, monkeypatch):
    monkeypatch.setattr(images, "MAX_IMAGE_PIXELS", 1000)
    for name, side in (("good.png", 8), ("huge.png", 40)):
        Image.new("RGB", (side, side)).save(tmp_path / name)
    write(b"\x89PNG cut", "damaged.png")
    paths = ["good.png", "huge.png", "damaged.png", "gone.png", "https://example.invalid/a.png", r"\\host\share\a.png"]
    user.open(
        write("image,true,pred\n" + "".join(f"{path},{'ab'[n % 2]},{'ab'[n % 2]}\n" for n, path in enumerate(paths)))
    )
    problems = ["", "Too large", "Cannot be read", "Not found", *["On the network, so not opened"] * 2]
    assert [tile.image.problem for tile in tiles(user)] == problems


def test_a_row_shows_its_whole_text_as_text_and_what_each_model_said(user, write):
    text = "<b>long</b> " * 60 + "end"
    user.open(write(f"text,true,pred_svm,pred_tree\n{text},a,a,b\nshort,b,b,b\nother,a,b,a\n"))
    user.tab(user.space.matrix)
    user.click_cell(user.space.rows.table, 0, 0)
    shown = " ".join(own.text() for own in user.space.inspector.sample.findChildren(QLabel))
    assert (shown.count("&lt;b&gt;long"), "end" in shown, "pred_tree" in shown) == (60, True, True)


def test_a_pane_is_maximised_restored_and_folded(user):
    user.open(EXAMPLES / "land-cover.csv")
    panes, heatmap = user.space.panes, user.space.matrix.heatmap
    size = heatmap.size()
    user.click(panes.picture.maximise)
    assert (heatmap.width() > 1200, panes.grid.isVisible()) == (True, False)
    user.keys("Esc")
    assert heatmap.size() == size
    user.click(panes.below.fold)
    assert heatmap.height() > size.height() + 100


def test_intervals_hide_no_column_beside_empty_space(user):
    user.open(EXAMPLES / "land-cover.csv")
    user.keys("Ctrl+I")
    assert user.space.report.classes.horizontalScrollBar().maximum() == 0


def test_findings_are_links_and_noise_has_none(user, write):
    user.open(SHAPES)
    [finding] = user.space.inspector.findings
    assert finding.link == "hexagon → circle"
    user.space.inspector.text.setFocus()
    user.keys("Tab")
    user.keys("Return")
    assert user.space.rows.summary.text().startswith("7 of 80")
    user.open(write("true,pred\n" + "".join(f"{a},{b}\n" * (30 if a == b else 6) for a in "xyz" for b in "xyz")))
    assert user.space.inspector.findings == []


def test_copy_as_markdown_and_latex(user, cli):
    user.open(SHAPES)
    for name in ("Markdown", "LaTeX"):
        user.menu("Edit", f"Copy as {name}")
        assert QApplication.clipboard().text() == cli(SHAPES, "--format", name.lower()).out


def test_a_new_matrix_takes_keys_at_once_and_can_be_transposed(user):
    user.keys("Ctrl+N")
    for key in ("7", "Tab", "3", "Return"):
        user.keys(key)
    before = user.report["positive"]
    assert before[3] == "10"
    user.press("Transpose")
    assert user.report["positive"][:2] == before[1::-1]


def test_the_threshold_and_the_changed_rows_of_a_second_file(user):
    user.open(SHAPES)
    user.open(EXAMPLES / "spam-filters.csv")
    assert user.space.threshold.number.text() == "0.5"
    user.press("Rows it broke")
    assert user.space.rows.table.isVisible()


def test_the_headline_counts_an_empty_class_as_the_grid_does(user):
    user.keys("Ctrl+N")
    user.edit_cell(user.space.editor.table, 0, 1, 12)
    user.type(user.space.editor.classes, 3)
    user.wait()
    assert user.space.headline.figures["macro_f1"].value.text() == user.report["macro avg"][2]
