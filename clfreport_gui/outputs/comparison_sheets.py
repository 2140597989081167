"""The tables and the verdict that compare models."""

from collections.abc import Sequence

from clfreport_gui.core.compare import Comparison, Difference
from clfreport_gui.core.formatting import amount_text, p_value_text
from clfreport_gui.core.intervals import SMALL_SUPPORT, accuracy_interval
from clfreport_gui.core.metrics import METRICS, averages
from clfreport_gui.messages import tr
from clfreport_gui.outputs.report_sheets import headline_headings
from clfreport_gui.outputs.sheet import Cell, Heading, Sheet, estimate

_RATIOS = ("precision", "recall", "f1")


def verdict(difference: Difference, several: bool) -> str:
    values = {
        "first": difference.first.model.name,
        "second": difference.second.model.name,
        "fixed": amount_text(difference.fixed),
        "broken": amount_text(difference.broken),
    }
    if difference.adjusted_p is None:
        return tr("No verdict on {second} against {first}: the test needs samples, and these are weights.", **values)
    p = p_value_text(difference.adjusted_p)
    p = p if p.startswith("<") else f"= {p}"
    values["test"] = tr("McNemar, Holm-adjusted p {p}", p=p) if several else tr("McNemar p {p}", p=p)
    if not difference.is_clear:
        return tr(
            "No clear difference in accuracy between {second} and {first}: {second} fixes {fixed} "
            "and breaks {broken}, which chance could explain ({test}).",
            **values,
        )
    if difference.accuracy > 0:
        return tr("{second} is more accurate than {first}: it fixes {fixed} and breaks {broken} ({test}).", **values)
    return tr("{second} is less accurate than {first}: it fixes {fixed} and breaks {broken} ({test}).", **values)


def verdicts(comparison: Comparison) -> list[str]:
    return [verdict(difference, len(comparison.models) > 2) for difference in comparison.differences]


def scope_note() -> str:
    return tr("The comparison averages over the true classes only, so it can differ from a model's own report.")


def small_class_notes(comparison: Comparison) -> list[str]:
    supports = METRICS["support"].compute(comparison.baseline.counts.outcomes.of(comparison.codes))
    if (supports >= SMALL_SUPPORT).all() or not any(item.macro_f1_interval for item in comparison.differences):
        return []
    text = tr(
        "With fewer than {least} samples of some class, the interval for macro F1 may be too narrow.",
        least=SMALL_SUPPORT,
    )
    return [text]


def models_sheet(comparison: Comparison) -> Sheet:
    rows: list[list[Cell]] = []
    for model in comparison.models:
        counts = model.counts
        f1 = averages(METRICS["f1"], counts.outcomes.of(comparison.codes), comparison.zero_division)
        accuracy = estimate(counts.correct / counts.total, accuracy_interval(counts))
        rows.append([model.model.name, accuracy, float(f1["macro"]), float(f1["weighted"])])
    return Sheet(tr("Models"), [Heading("model", tr("Model"), "text"), *headline_headings()], rows, 0, [scope_note()])


def differences_sheet(comparison: Comparison) -> Sheet:
    headings = [
        Heading("model", tr("Model"), "text"),
        Heading("baseline", tr("Baseline"), "text"),
        Heading("accuracy_difference", tr("Δ Accuracy"), "difference"),
        Heading("macro_f1_difference", tr("Δ Macro F1"), "difference"),
        Heading("fixed", tr("Fixed"), "amount"),
        Heading("broken", tr("Broken"), "amount"),
        Heading("mcnemar_p", tr("McNemar p"), "p"),
        Heading("holm_p", tr("Holm p"), "p"),
    ][: 8 if len(comparison.models) > 2 else 7]
    rows = [
        [
            item.second.model.name,
            item.first.model.name,
            estimate(item.accuracy, item.accuracy_interval),
            estimate(item.macro_f1, item.macro_f1_interval),
            item.fixed,
            item.broken,
            item.p,
            item.adjusted_p,
        ][: len(headings)]
        for item in comparison.differences
    ]
    notes = verdicts(comparison) + small_class_notes(comparison)
    return Sheet(tr("Differences, with paired 95% intervals"), headings, rows, 0, notes)


def class_differences_sheet(comparison: Comparison, names: Sequence[str], only: str | None = None) -> Sheet:
    """`names` go by code. `only` names the one model to set against the baseline."""
    baseline = comparison.baseline
    before = {key: comparison.per_class(key, baseline) for key in _RATIOS}
    headings = [
        Heading("name", tr("Class"), "text"),
        Heading("baseline_f1", tr("F1 of {name}", name=baseline.model.name)),
    ]
    columns = [before["f1"].tolist()]
    others = [model for model in comparison.models if model is not baseline and only in (None, model.model.name)]
    for model in others:
        for key in _RATIOS:
            title = f"Δ {tr(METRICS[key].title)}" + (f" {model.model.name}" if len(others) > 1 else "")
            headings.append(Heading(f"{model.model.name}_{key}_difference", title, "difference"))
            columns.append((comparison.per_class(key, model) - before[key]).tolist())
    rows = [[names[code], *values] for code, *values in zip(comparison.codes.tolist(), *columns, strict=True)]
    return Sheet(tr("Differences by class"), headings, rows)
