"""How scores become predictions, and what population the rows stand for, as sentences."""

from math import nextafter

from clfreport_gui.core.evaluation import Evaluation
from clfreport_gui.core.formatting import amount_text, threshold_text
from clfreport_gui.core.result import Result
from clfreport_gui.core.terms import USUAL, Terms
from clfreport_gui.filters import Filter
from clfreport_gui.goals import Goal
from clfreport_gui.messages import listing, paragraph, quoted, tr
from clfreport_gui.request import Scope


def goal_title(goal: Goal, terms: Terms) -> str:
    numbers = [f"{number:g}" for number in goal.numbers]
    if goal.kind == "cost":
        return tr("Least cost, with FP at {fp} and FN at {fn}", fp=numbers[0], fn=numbers[1])
    if numbers:
        return f"{terms.say('Precision') if goal.kind == 'precision' else terms.say('Recall')} ≥ {numbers[0]}"
    return tr("Best F1") if goal.kind == "f1" else tr("Youden's index")


def _value_text(value: float) -> str:
    """A laboratory's <0.1 ranks a hair below 0.1, and has to be told from it."""
    short = round(value, 12)
    is_limit = value != short and nextafter(short, value) == value
    return ("<" if value < short else ">") * is_limit + threshold_text(value)


def cut_text(evaluation: Evaluation) -> str:
    """Such as ≥ 0.5; empty where no single threshold decides."""
    if evaluation.threshold is None or not evaluation.scoring:
        return ""
    text = f"{'≤' if evaluation.scoring.scores.is_falling else '≥'} {_value_text(evaluation.threshold)}"
    return text.replace("≥ >", "> ").replace("≤ <", "< ")


def decision_rule(evaluation: Evaluation, scope: Scope) -> str:
    predictions, cut, scores = evaluation.predictions, evaluation.cut, evaluation.model.scores
    if cut is None or scores is None:
        return tr("Predictions come from the scores: the class with the highest score.")
    if isinstance(cut.at, tuple):
        each = (
            f"{predictions.classes[code]} {threshold_text(own)}"
            for code, own in zip(scores.classes, cut.at, strict=True)
        )
        rule = tr(
            "Predictions come from the scores: every label at or above its own threshold ({each}).",
            each=listing(each, 8),
        )
    elif predictions.positive is None:
        rule = tr(
            "Predictions come from the scores: every label at or above the threshold {threshold}.",
            threshold=threshold_text(cut.at),
        )
    else:
        values = {"label": predictions.classes[predictions.positive], "threshold": _value_text(cut.at)}
        rule = (
            tr("Predictions come from the scores: “{label}” at or below the threshold {threshold}.", **values)
            if scores.is_falling
            else tr("Predictions come from the scores: “{label}” at or above the threshold {threshold}.", **values)
        )
    if cut.goal is None:
        return rule
    rows = tr("; ").join(Filter.parse(text).shown for text in scope.tune_where)
    goal = goal_title(cut.goal, USUAL)
    sentences = [
        rule,
        tr("It was tuned where {rows}: {goal}.", rows=rows, goal=goal)
        if rows
        else tr("It was tuned on these rows: {goal}.", goal=goal),
    ]
    if cut.shared:
        labels = quoted(predictions.classes[code] for code in cut.shared)
        sentences.append(
            tr("{labels} could not be tuned alone, and take the threshold of all labels together.", labels=labels)
        )
    return paragraph(sentences)


def population_sentence(result: Result, scope: Scope) -> str:
    report = result.report
    if scope.prevalence is not None:
        return tr(
            "The report is weighed to a prevalence of {share} for “{label}”. Support is still the number of samples.",
            share=prevalence_text(scope.prevalence),
            label=report.all_names[result.positive or 0],
        )
    if scope.area:
        total = amount_text(round(report.counts.total, 6))
        return tr(
            "The report is weighed by the mapped area of each class, {total} in all (Olofsson et al. 2014).",
            total=total,
        )
    return ""


def prevalence_text(share: float) -> str:
    return f"{threshold_text(100 * share)}%"
