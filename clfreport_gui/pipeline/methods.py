"""Says how a report was made, for exports that travel without the app."""

from clfreport_gui import APP_NAME, __version__
from clfreport_gui.core.bootstrap import DRAWS
from clfreport_gui.core.formatting import amount_text
from clfreport_gui.core.result import Result
from clfreport_gui.messages import tr
from clfreport_gui.outputs.command import command_line, options_for
from clfreport_gui.pipeline.analysis import Analysis, decision_rule


def scope_sentences(analysis: Analysis, result: Result | None = None) -> list[str]:
    """What a table's numbers cannot be read without: the threshold, and the group."""
    evaluation, scope = (result or analysis.result).evaluation, analysis.request.scope
    sentences = [decision_rule(evaluation)] if evaluation.from_scores else []
    if scope.group_by and scope.group is not None:
        sentences.append(tr("Only the rows where {column} is “{group}”.", column=scope.group_by, group=scope.group))
    return sentences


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
            left_out=amount_text(len(roles.truth.table) - len(analysis.dataset.predictions)),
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
