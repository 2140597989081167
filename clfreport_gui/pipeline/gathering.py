"""What the files that are opened together are: a saved analysis, the runs of one table, or just themselves."""

import os
from collections.abc import Sequence
from pathlib import Path

from clfreport_gui.inputs.read.formats import ANALYSIS
from clfreport_gui.request import Source

ANALYSIS_MARK = "clfreport-analysis"


def is_analysis(source: Source) -> bool:
    if source.path:
        return source.path.suffix.lower() in ANALYSIS.suffixes
    return f'"format": "{ANALYSIS_MARK}"'.encode() in (source.data or b"")[:100]


def gathered(sources: Sequence[Source]) -> tuple[Source, ...]:
    """Files that are named after runs make one table, as a folder of them would."""
    paths = [source.path for source in sources if source.path and source.path.is_file()]
    is_alike = len({(path.anchor, path.suffix) for path in paths}) == len({source.options for source in sources}) == 1
    if 1 < len(paths) == len(sources) and is_alike:
        from clfreport_gui.inputs.shape.paths import names_runs  # it reads the lexicon, which start-up can do without

        folder = Path(os.path.commonpath([path.parent for path in paths]))
        if names_runs([path.relative_to(folder).as_posix() for path in paths]):
            return (Source(folder.name or str(folder), folder, options=sources[0].options, members=tuple(paths)),)
    return tuple(sources)
