"""Says how a report was made, for exports that travel without the app."""

from clfreport_gui import APP_NAME, __version__
from clfreport_gui.core.bootstrap import DRAWS
from clfreport_gui.core.formatting import amount_text
from clfreport_gui.core.report import undefined_notices
from clfreport_gui.core.result import Result
from clfreport_gui.messages import tr, trn
from clfreport_gui.outputs.command import command_line, options_for
from clfreport_gui.pipeline.analysis import Analysis, decision_rule


def scope_sentences(analysis: Analysis, result: Result | None = None) -> list[str]:
    """What a table's numbers cannot be read without: the threshold, and the group."""
    return decision_sentences(result or analysis.result) + _group_sentences(analysis)


def decision_sentences(result: Result) -> list[str]:
    return [decision_rule(result.evaluation)] if result.evaluation.from_scores else []


def _group_sentences(analysis: Analysis) -> list[str]:
    scope = analysis.request.scope
    if not scope.group_by or scope.group is None:
        return []
    return [tr("Only the rows where {column} is “{group}”.", column=scope.group_by, group=scope.group)]


def comparison_sentences(analysis: Analysis) -> list[str]:
    threshold = analysis.request.scope.threshold
    shared = tr("The threshold {threshold} applies to every model that has scores.", threshold=threshold)
    return [shared] * (threshold is not None) + _group_sentences(analysis)


def caveats(analysis: Analysis, result: Result) -> list[str]:
    """For a report's table that is printed without the notices."""
    sentences = [notice.text for notice in undefined_notices(result.report)]
    if count := _left_out(analysis):
        sentences.append(trn("{count} row of the file is left out.", "{count} rows of the file are left out.", count))
    return sentences


def _left_out(analysis: Analysis) -> int:
    return len(analysis.dataset.loaded.roles.truth.table) - len(analysis.dataset.predictions)


def methods_line(analysis: Analysis) -> str:
    loaded, request = analysis.dataset.loaded, analysis.request
    roles, comma = loaded.roles, tr(", ")
    sentences = [
        tr(
            "Made with {app} {version} from {files}. Truth: “{truth}”. Predictions: {models}. "
            "Samples scored: {samples}. Rows left out: {left_out}.",
            app=APP_NAME,
            version=__version__,
            files=comma.join(table.name for table in loaded.tables),
            truth=roles.truth.title,
            models=comma.join(f"“{result.name}”" for result in analysis.results),
            samples=amount_text(analysis.result.report.counts.samples),
            left_out=amount_text(_left_out(analysis)),
        ),
        *scope_sentences(analysis),
    ]
    if roles.weight and not roles.counted:
        sentences.append(tr("Sample weights: “{column}”.", column=roles.weight.title))
    sentences.append(tr("Undefined values count as {value}.", value=request.report.zero_division))
    if request.report.intervals:
        sentences.append(
            tr(
                "95% intervals: Wilson for shares and F1, a bootstrap of {draws} draws for averages.",
                draws=f"{DRAWS:,}",
            )
        )
    if options := options_for(request.choices()):
        sentences.append(tr("Options: {options}", options=command_line(options)))
    return " ".join(sentences)
