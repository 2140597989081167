"""Says in words, and works out with the user's own numbers, what a selected value means."""

from clfreport_gui.core.explain_summaries import explain_auc, explain_summary
from clfreport_gui.core.explanation import Explanation, Wording
from clfreport_gui.core.formatting import Numbers, amount_text, percent_text
from clfreport_gui.core.matrix import Matrix
from clfreport_gui.core.metrics import METRICS, OUTCOMES, FBeta, LikelihoodRatio, Metric
from clfreport_gui.core.result import Result
from clfreport_gui.core.selection import Selection
from clfreport_gui.core.terms import USUAL
from clfreport_gui.messages import shorten, tr, trn


def explain(result: Result, matrix: Matrix, selection: Selection, numbers: Numbers) -> Explanation | None:
    words = Wording(result, numbers)
    if selection.summary == "roc_auc":
        return explain_auc(words)
    if selection.summary:
        return explain_summary(words, selection.summary, selection.metric or "f1")
    if selection.code in result.report.position and selection.code is not None:
        first = "f1" if "f1" in result.report.shown_columns else result.report.shown_columns[0]
        return explain_class(words, selection.code, METRICS[selection.metric or first])
    return _explain_cell(words, matrix, selection.cell) if selection.cell else None


def explain_class(words: Wording, code: int, metric: Metric) -> Explanation:
    report = words.result.report
    place = report.position[code]
    name, value = shorten(report.names[place], 60), float(report.values[metric.key][place])
    amounts = {key: float(report.values[key][place]) for key in OUTCOMES}
    steps, notes = [words.worked(metric, amounts, value)], []
    if metric.key == "support" and (sample := report.counts.sample):
        values = {"name": name, "part": amount_text(value), "count": amount_text(sample.total)}
        steps, sentence = [], tr("{part} of the {count} samples are {name}. This count is not weighed.", **values)
    elif report.undefined[metric.key][place] and not metric.is_share:
        sentence = tr("{about} Here it would divide by 0, so it is undefined.", about=tr(metric.description))
    elif report.undefined[metric.key][place] and report.terms is not USUAL:
        sentence = tr("{reason} That makes it 0 / 0, which is undefined.", reason=_why_undefined(metric.key, name))
    elif report.undefined[metric.key][place]:
        sentence = tr(
            "{reason} That makes it 0 / 0, which is undefined, so {value} is shown instead.",
            reason=_why_undefined(metric.key, name),
            value=f"{report.zero_division:g}",
        )
    else:
        sentence = _sentence(words, metric.key, name, amounts)
    if metric.key == "f1" and amounts["tp"] and report.terms is USUAL:
        precision, recall = (words.ratio(report.values[key][place]) for key in ("precision", "recall"))
        formula = tr("2 × Precision × Recall / (Precision + Recall)")
        numbers = f"2 × {precision} × {recall} / ({precision} + {recall})"
        steps.insert(0, (tr(metric.title), formula, numbers, words.share(value)))
    if words.result.intervals and (metric.is_ratio or metric.key == "area"):
        notes = words.interval_notes(
            words.result.intervals.of_class(metric.key, place), resampled=False, key=metric.key
        )
    elif words.result.is_diagnostic and code == words.result.positive and metric.is_ratio:
        notes = words.interval_notes(words.result.interval_of(metric.key), resampled=False, key=metric.key)
    if words.result.positive not in (None, code) and report.terms.has_truth:
        notes.append(
            tr("Here TP, FP, FN and TN are counted for {name}, though it is not the positive class.", name=name)
        )
    title = tr("{metric} of {name}", metric=words.terms.say(metric.title), name=name)
    return Explanation(
        title,
        sentence,
        steps,
        [*notes, *words.amount_notes],
        value,
        name,
        None if report.counts.background or not report.terms.has_truth else amounts,
    )


def _sentence(words: Wording, key: str, name: str, amounts: dict[str, float]) -> str:
    tp, fp, fn, tn = (amounts[outcome] for outcome in OUTCOMES)
    if key == "f1" and key in words.terms.sentences:
        mistakes = {"fn": words.amount(fn), "fp": words.amount(fp)}
        return tr(words.terms.sentences[key], name=name, samples=words.samples(tp), **mistakes)
    if key == "area" or isinstance(METRICS[key], FBeta | LikelihoodRatio):
        return tr(METRICS[key].description)
    if key == "f1":
        return tr(
            "For {name}, the model found {tp}, missed {fn} and wrongly picked {fp}. "
            "F1 is the harmonic mean of precision and recall, so it is high only when both are.",
            name=name,
            tp=words.samples(tp),
            fn=words.amount(fn),
            fp=words.amount(fp),
        )
    if words.result.report.counts.background and not METRICS[key].is_ratio:  # entities are no part of a known whole
        return tr(METRICS[key].description)
    part, whole = {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "npv": (tn, tn + fn),
        "support": (tp + fn, tp + fp + fn + tn),
    }.get(key) or (amounts[key], tp + fp + fn + tn)
    n, values = 1 if part == 1 else 2, {"name": name, "part": words.amount(part), "samples": words.samples(whole)}
    if key in words.terms.sentences:
        return tr(words.terms.sentences[key], **values)
    return {
        "precision": trn(
            "Of the {samples} predicted as {name}, {part} really is {name}.",
            "Of the {samples} predicted as {name}, {part} really are {name}.",
            n,
            **values,
        ),
        "recall": trn(
            "Of the {samples} of {name}, {part} was predicted as {name}.",
            "Of the {samples} of {name}, {part} were predicted as {name}.",
            n,
            **values,
        ),
        "specificity": trn(
            "Of the {samples} other than {name}, {part} was rightly not predicted as {name}.",
            "Of the {samples} other than {name}, {part} were rightly not predicted as {name}.",
            n,
            **values,
        ),
        "npv": trn(
            "Of the {samples} not predicted as {name}, {part} really is not {name}.",
            "Of the {samples} not predicted as {name}, {part} really are not {name}.",
            n,
            **values,
        ),
        "support": trn(
            "Of the {samples}, {part} really is {name}.", "Of the {samples}, {part} really are {name}.", n, **values
        ),
        "tp": trn(
            "Of the {samples}, {part} is {name} and was predicted as {name}: a true positive.",
            "Of the {samples}, {part} are {name} and were predicted as {name}: true positives.",
            n,
            **values,
        ),
        "fp": trn(
            "Of the {samples}, {part} was predicted as {name} but is not: a false positive.",
            "Of the {samples}, {part} were predicted as {name} but are not: false positives.",
            n,
            **values,
        ),
        "fn": trn(
            "Of the {samples}, {part} is {name} but was not predicted as {name}: a false negative.",
            "Of the {samples}, {part} are {name} but were not predicted as {name}: false negatives.",
            n,
            **values,
        ),
        "tn": trn(
            "Of the {samples}, {part} is not {name} and was not predicted as {name}: a true negative.",
            "Of the {samples}, {part} are not {name} and were not predicted as {name}: true negatives.",
            n,
            **values,
        ),
    }[key]


def _why_undefined(key: str, name: str) -> str:
    return {
        "precision": tr("No sample was predicted as {name}.", name=name),
        "recall": tr("No sample really is {name}.", name=name),
        "f1": tr("No sample is {name}, and none was predicted as {name}.", name=name),
        "specificity": tr("Every sample really is {name}.", name=name),
        "npv": tr("Every sample was predicted as {name}.", name=name),
    }["f1" if isinstance(METRICS[key], FBeta) else key]


def _explain_cell(words: Wording, matrix: Matrix, cell: tuple[int | None, int]) -> Explanation | None:
    row, column = matrix.row_of(cell[0]), matrix.column_of(cell[1])
    if row is None or column is None:
        return None
    true, predicted = shorten(matrix.row_names[row], 60), shorten(matrix.column_names[column], 60)
    entry = matrix.entry(row, column)
    amount = 0.0 if entry is None else float(matrix.amounts[entry])
    samples = words.samples(float(matrix.amounts[matrix.rows == row].sum()))
    values = {"samples": samples, "part": words.amount(amount), "true": true, "predicted": predicted}
    sentence = trn(
        "Of the {samples} of {true}, {part} was predicted as {predicted}.",
        "Of the {samples} of {true}, {part} were predicted as {predicted}.",
        1 if amount == 1 else 2,
        **values,
    )
    if "cell" in words.terms.sentences:
        sentence = tr(words.terms.sentences["cell"], **values)
    notes = [] if entry is None else [cell_shares(matrix, entry)]
    counts = words.result.report.counts
    if counts.background and max(cell[0] or 0, cell[1]) >= len(counts.present) - counts.background:
        notes.append(
            tr(
                "An entity has a wrong boundary if it overlaps one on the other side, but starts or ends elsewhere. "
                "A true one that overlaps none is missed, and a predicted one is spurious."
            )
        )
    if outcome := matrix.outcome_at(row, column):
        notes.append(tr(METRICS[outcome].description))
    return Explanation(f"{true} → {predicted}", sentence, [], [*notes, *words.amount_notes], amount)


def cell_shares(matrix: Matrix, entry: int) -> str:
    true, predicted, whole = (percent_text(matrix.values(cells)[entry]) for cells in ("true", "predicted", "all"))
    return matrix.terms.say(
        "{true} of the true class, {predicted} of the predicted class, {all} of all.",
        true=true,
        predicted=predicted,
        all=whole,
    )
