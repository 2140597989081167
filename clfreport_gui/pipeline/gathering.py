"""Files that are opened together, and are named after runs, make one table as a folder of them would."""

import os
from collections.abc import Sequence
from pathlib import Path

from clfreport_gui.request import Source


def gathered(sources: Sequence[Source]) -> tuple[Source, ...]:
    paths = [source.path for source in sources if source.path and source.path.is_file()]
    is_alike = len({(path.anchor, path.suffix) for path in paths}) == len({source.options for source in sources}) == 1
    if 1 < len(paths) == len(sources) and is_alike:
        from clfreport_gui.inputs.shape.paths import names_runs  # it reads the lexicon, which start-up can do without

        folder = Path(os.path.commonpath([path.parent for path in paths]))
        if names_runs([path.relative_to(folder).as_posix() for path in paths]):
            return (Source(folder.name or str(folder), folder, options=sources[0].options, members=tuple(paths)),)
    return tuple(sources)
