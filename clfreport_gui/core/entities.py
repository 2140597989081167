"""Tagged tokens, scored as entities. Each entity, true or predicted, becomes a row of ordinary predictions."""

from dataclasses import replace

import numpy as np

from clfreport_gui.core.counts import count
from clfreport_gui.core.evaluation import Entities, Evaluation
from clfreport_gui.core.predictions import Array, Model, Predictions, code_type
from clfreport_gui.core.tags import Spans, Tagging
from clfreport_gui.messages import Remedy, UserError, tr
from clfreport_gui.progress import side_by_side

# What stands opposite an entity that has no counterpart with its span. They follow the types, and are no classes.
BACKGROUND = ("(boundary)", "(none)")


def as_entities(tokens: Evaluation, tagging: Tagging, strict: bool) -> Evaluation:
    whole = tokens.predictions
    is_first = np.zeros(len(whole), bool) if whole.sentences is None else whole.sentences != np.roll(whole.sentences, 1)
    is_first |= False if whole.runs is None else whole.runs.codes != np.roll(whole.runs.codes, 1)
    is_first[0] = True
    scheme = tagging.scheme_of(whole.truth, is_first) if strict else None
    true, predicted = side_by_side(
        lambda codes: tagging.spans(codes, is_first, scheme), (whole.truth, tokens.predicted)
    )
    if not len(true.starts) + len(predicted.starts):
        raise UserError(tr("These rows hold no entities."), Remedy(tr("Score the tokens"), {"unit": "token"}))
    starting = np.full(len(whole), -1, np.int32)  # the predicted entity at each token
    starting[predicted.starts] = np.arange(len(predicted.starts))
    of_true = np.flatnonzero(np.append(predicted.stops, -1)[starting[true.starts]] == true.stops)
    of_predicted = starting[true.starts[of_true]]
    size, is_extra = len(tagging.names), np.ones(len(predicted.starts), bool)
    is_met, meets = side_by_side(lambda pair: _overlap(*pair), ((true, predicted), (predicted, true)))
    guesses, is_extra[of_predicted] = size + ~is_met, False
    guesses[of_true] = predicted.types[of_predicted]
    anchors = np.concatenate([true.starts, predicted.starts[is_extra]])
    order = np.argsort(anchors, kind="stable")
    sides = (true.types, size + ~meets[is_extra]), (guesses, predicted.types[is_extra])
    truth, guessed = (np.concatenate(side)[order].astype(code_type(size + 2)) for side in sides)
    anchors, model = anchors[order], Model(tokens.model.name, guessed, place=tokens.model.place)
    rows = replace(
        replace(whole, models=(), samples=None).take(anchors),
        classes=(*tagging.names, *BACKGROUND),
        truth=truth,
        models=(model,),
        positive=None,
        background=len(BACKGROUND),
    )
    found, of_tokens = count(rows, guessed), tokens.counts
    counts = replace(found, total=of_tokens.total, correct=of_tokens.correct, samples=of_tokens.samples)
    return Evaluation(rows, model, None, None, counts, Entities(tokens, anchors, true, predicted, scheme))


def without_fillers(tokens: Predictions, tagging: Tagging) -> Predictions:
    """The later pieces of a word would cut its entity in two."""
    return tokens.subset(~tagging.is_filler[tokens.truth]) if tagging.is_filler.any() else tokens


def _overlap(spans: Spans, others: Spans) -> Array:
    return np.asarray(others.starts.searchsorted(spans.stops) > others.stops.searchsorted(spans.starts, side="right"))
