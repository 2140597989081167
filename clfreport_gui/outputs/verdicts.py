"""A paired test, as a sentence."""

from collections.abc import Sequence

from clfreport_gui.core.compare import Difference, Method, Obstacle
from clfreport_gui.core.formatting import Numbers, amount_text, p_value_text
from clfreport_gui.core.measures import is_share
from clfreport_gui.messages import mark, tr

_OBSTACLES = {
    Obstacle.OTHER_RUNS: mark("they don't have the same runs."),
    Obstacle.OTHER_SAMPLES: mark("they were not scored on the same samples."),
    Obstacle.UNTRACED: mark("the test needs an id that says which rows are of the same sample."),
    Obstacle.WEIGHTS: mark("the test needs samples, and these are weights."),
    Obstacle.NO_VALUE: mark("one of them lacks the scores or classes that the measure needs."),
    Obstacle.TOO_LITTLE: mark("there is too little to show how much the measure varies."),
    Obstacle.TUNED: mark(
        "a threshold was tuned on these rows. Give it, tune it elsewhere, or compare two scores by AUC."
    ),
    Obstacle.POPULATION: mark("at a given prevalence, compare recall, specificity or the AUC."),
    Obstacle.RATIO: mark("likelihood ratios are not tested. Compare sensitivity and specificity."),
}


def verdicts(differences: Sequence[Difference], title: str, numbers: Numbers) -> list[str]:
    """`title` is that of the measure."""
    several = sum(item.adjusted_p is not None for item in differences) > 1
    return [_verdict(item, title, several, numbers) for item in differences]


def _verdict(item: Difference, title: str, several: bool, numbers: Numbers) -> str:
    pair, test = item.pair, item.test
    values = {"first": pair.first.name, "second": pair.second.name, "measure": title}
    if isinstance(test.method, Obstacle):
        return tr("No verdict on {second} against {first}: {reason}", reason=tr(_OBSTACLES[test.method]), **values)
    p = p_value_text(item.adjusted_p or 0.0)
    p = p if p.startswith("<") else f"= {p}"
    method = _method(item, test.method)
    values["test"] = tr("{method}, Holm-adjusted p {p}", method=method, p=p) if several else f"{method}{tr(', ')}p {p}"
    if test.method == Method.MCNEMAR and pair.changes and item.measure == "accuracy":
        values |= dict(zip(("fixed", "broken"), map(amount_text, pair.changes), strict=True))
        if not item.is_clear:
            return tr(
                "No clear difference in accuracy between {second} and {first}: {second} fixes {fixed} "
                "and breaks {broken}, which chance could explain ({test}).",
                **values,
            )
        if item.is_better:
            return tr(
                "{second} is more accurate than {first}: it fixes {fixed} and breaks {broken} ({test}).", **values
            )
        return tr("{second} is less accurate than {first}: it fixes {fixed} and breaks {broken} ({test}).", **values)
    values["gap"] = f"{abs(test.difference):.{4 if 0 < abs(test.difference) < 0.001 else 3}f}"
    if numbers.percent and is_share(item.measure):
        values["gap"] = tr("{gap} percentage points", gap=numbers.bare(abs(test.difference)))
    if not item.is_clear:
        return tr(
            "{measure}: no clear difference between {second} and {first}. A gap of {gap} could be chance ({test}).",
            **values,
        )
    if item.is_better:
        return tr("{measure}: {second} is better than {first} by {gap} ({test}).", **values)
    return tr("{measure}: {second} is worse than {first} by {gap} ({test}).", **values)


def _method(item: Difference, method: Method) -> str:
    runs = len(item.pair.first.run_codes)
    return {
        Method.MCNEMAR: "McNemar",
        Method.DELONG: tr("DeLong"),
        Method.JACKKNIFE: tr("paired jackknife over sentences")
        if item.pair.first.evaluation.counts.is_clustered
        else tr("paired jackknife"),
        Method.FOLDS: tr("corrected t-test over {count} folds", count=runs),
        Method.SEEDS: tr("samples and {count} runs resampled", count=runs),
    }[method]
