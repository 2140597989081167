"""Decides whether new files belong with the ones already open."""

from clfreport_gui.messages import HalfOfTheData, UserError
from clfreport_gui.pipeline.analysis import Analysis, analyse
from clfreport_gui.pipeline.cache import Cache
from clfreport_gui.pipeline.sources import preview
from clfreport_gui.request import Request


def analyse_beside(base: Request, alone: Request, cache: Cache, *, alone_first: bool) -> Analysis:
    """The files of `alone` with those of `base` if they are about the same samples, else on their own.

    With `alone_first`, files that make a report on their own are never joined.
    """
    paths = {source.path for source in base.sources} - {None}
    if any(
        source.path in paths or (source.path and source.path.is_dir() and not alone_first) for source in alone.sources
    ):
        return analyse(alone, cache)
    seen = preview(alone, cache)
    incomplete = isinstance(seen.error, HalfOfTheData) or (bool(seen.tables) and seen.roles is None)
    if alone_first and not incomplete:
        return analyse(alone, cache)
    together = base.adding(alone.sources)
    try:
        analysis = analyse(together, cache)
        # A file with a truth of its own joins only if that truth was checked against ours.
        if incomplete or analysis.dataset.loaded.roles.other_truths:
            return analysis
    except UserError as error:
        if isinstance(seen.error, HalfOfTheData):
            error.request = together
            raise
    return analyse(alone, cache)
