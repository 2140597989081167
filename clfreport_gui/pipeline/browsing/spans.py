"""The sentence around an entity, with its true or its predicted spans marked."""

import numpy as np
import pyarrow as pa

from clfreport_gui.core.evaluation import Entities
from clfreport_gui.core.predictions import Array
from clfreport_gui.core.tags import Spans
from clfreport_gui.inputs.build.loaded import Loaded
from clfreport_gui.inputs.guess.facts import Column, Kind
from clfreport_gui.inputs.read.arrays import from_texts, to_texts

_BEFORE, _AFTER = 4, 12  # tokens; the entity has to be in sight in a narrow column


def token_column(loaded: Loaded) -> Column | None:
    own = [c for c in loaded.spare_columns if c.table is loaded.roles.truth.table and c.kind == Kind.TEXT]
    return max(own, key=lambda column: (column.hints.says("token"), len(column.vocabulary)), default=None)


def marked(entities: Entities, spans: Spans, names: tuple[str, ...], words: Column | None, rows: Array) -> pa.Array:
    """For these rows of the entities' predictions. Without words, a dot stands for each token."""
    tokens, anchors = entities.tokens.predictions, entities.anchors[rows]
    places = anchors[:, None] + np.arange(-_BEFORE - 1, _AFTER + 1)
    is_shown, places = (places >= 0) & (places < len(tokens)), places.clip(0, len(tokens) - 1)
    if tokens.sentences is not None:
        is_shown &= tokens.sentences[places] == tokens.sentences[anchors][:, None]
    wanted = np.unique(places[is_shown])
    cells = to_texts(words.table.take(tokens.source_rows(wanted), [words.place])[0]) if words else ["·"] * len(wanted)
    texts = dict(zip(wanted.tolist(), cells, strict=True))
    for start in wanted[np.isin(wanted, spans.starts)].tolist():
        texts[start] = f"[{texts[start]}"
    is_wanted = np.isin(spans.stops - 1, wanted)
    for stop, kind in zip(spans.stops[is_wanted].tolist(), spans.types[is_wanted].tolist(), strict=True):
        texts[stop - 1] += f"]{names[kind]}"
    ends = (0, places.shape[1] - 1)
    sentences = [
        " ".join("…" if step in ends else texts[place] for step, place in enumerate(own) if shown[step])
        for own, shown in zip(places.tolist(), is_shown.tolist(), strict=True)
    ]
    return from_texts(sentences)
