"""Entities against seqeval, in each way that tags are saved."""

import json

import numpy as np
import pytest
from helpers import EXAMPLES, analysed, seeds
from hypothesis import given
from seqeval import scheme as schemes
from seqeval.metrics import classification_report, f1_score

from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.request import Request, Source

PREFIXES = {"IOB1": "IB", "IOB2": "IB", "IOE1": "IE", "IOE2": "IE", "IOBES": "IBES", "BILOU": "IBLU"}


def encoded(spans, scheme):
    """`spans` are (type or None, length)."""
    tags, kinds = [], [None, *(kind for kind, _ in spans), None]
    for place, (kind, length) in enumerate(spans):
        own = ["I"] * length
        if scheme in ("IOB2", "IOBES", "BILOU") or (scheme == "IOB1" and kinds[place] == kind):
            own[0] = "B"
        if scheme in ("IOE2", "IOBES", "BILOU") or (scheme == "IOE1" and kinds[place + 2] == kind):
            own[-1] = PREFIXES[scheme][-1 if length == 1 or len(PREFIXES[scheme]) == 2 else -2]
        tags += [f"{prefix}-{kind}" if kind else "O" for prefix in own]
    return tags


def tagged(seed, scheme="IOB2", sentences=40, noise=0.25):
    """Well-formed truth, and predictions in which any tag may be anything."""
    random = np.random.default_rng(seed)
    every = ["O", *(f"{prefix}-{kind}" for prefix in PREFIXES[scheme] for kind in ("LOC", "PER"))]
    spans = ([(random.choice([None, "LOC", "PER"]), random.integers(1, 4)) for _ in range(4)] for _ in range(sentences))
    truth = [encoded(own, scheme) for own in spans]
    return truth, [[str(random.choice(every)) if random.random() < noise else tag for tag in own] for own in truth]


def conll(*sides):
    return "\n".join(
        "".join(f"w {' '.join(tags)}\n" for tags in zip(*own, strict=True)) for own in zip(*sides, strict=True)
    )


def of(text, **choices):
    return analyse(Request((Source("a.txt", data=text.encode()),)).changed(**choices))


@pytest.mark.parametrize(
    ("scheme", "unit"),
    [(own, unit) for own in PREFIXES for unit in ("entity", "strict-entity") if (own, unit) != ("BILOU", "entity")],
)
@given(seed=seeds)
def test_the_report_is_seqeval_s(scheme, unit, seed):
    truth, predicted = tagged(seed, scheme)
    options = {"mode": "strict", "scheme": getattr(schemes, scheme)} if unit == "strict-entity" else {}
    expected = classification_report(truth, predicted, output_dict=True, zero_division=0, **options)
    report = of(conll(truth, predicted), unit=unit).result.report
    for key, theirs in {"precision": "precision", "recall": "recall", "f1": "f1-score", "support": "support"}.items():
        found = dict(zip(report.names, report.values[key], strict=True))
        found |= {f"{average} avg": values[key] for average, values in report.averages.items()}
        assert found == pytest.approx({name: values[theirs] for name, values in expected.items()})


TRUTH, PREDICTED = tagged(0)
PAIRS = list(zip(TRUTH, PREDICTED, strict=True))
TOKENS = [(n, place, *tags) for n, pair in enumerate(PAIRS) for place, tags in enumerate(zip(*pair, strict=True))]
LAYOUTS = {
    "header": ["word\tgold\tpred\n" + conll(TRUTH, PREDICTED).replace(" ", "\t")],
    "quotes and spaces": [
        "-DOCSTART- O O\n\n" + conll(TRUTH, PREDICTED).replace("w O O", '" O O').replace("w B-LOC", "a b B-LOC")
    ],
    "windows": ["\ufeff" + conll(TRUTH, PREDICTED).replace("\n", "\r\n")],
    "blank lines in csv": ["word,true,pred\n" + conll(TRUTH, PREDICTED).replace(" ", ",")],
    "blank rows in csv": ["word,true,pred\n" + conll(TRUTH, PREDICTED).replace(" ", ",").replace("\n\n", "\n,,\n")],
    "typed csv": ["sentence, true, pred\n" + "".join(f"{n}, {a}, {b}\n" for n, _, a, b in TOKENS)],
    "numbers": ["sent_id,true,pred\n" + "".join(f"{n},{a},{b}\n" for n, _, a, b in TOKENS)],
    "first row numbered": [
        "Sentence #,true,pred\n" + "".join(f"{'' if place else n},{a},{b}\n" for n, place, a, b in TOKENS)
    ],
    "json lines": ["".join(json.dumps({"tokens": ["w"] * len(a), "ner_tags": a, "pred": b}) + "\n" for a, b in PAIRS)],
    "printed lists": ["true,pred\n" + "".join(f'"{a}","{b}"\n' for a, b in PAIRS)],
    "spaced tags": ["true,pred\n" + "".join(f"{' '.join(a)},{' '.join(b)}\n" for a, b in PAIRS)],
    "two files": [conll(TRUTH), conll(PREDICTED)],
    "a sentence a line": ["\n".join(map(" ".join, side)) for side in (TRUTH, PREDICTED)],
    "word/TAG": ["\n".join(" ".join(f"w/{tag}" for tag in own) for own in side) for side in (TRUTH, PREDICTED)],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_entities(layout, write, report):
    found = report(*map(write, LAYOUTS[layout], ("gold.txt", "pred.txt")))
    assert (found.unit, found.rows) == ("entity", len(TOKENS))
    assert found.averages["micro"]["f1"] == pytest.approx(f1_score(TRUTH, PREDICTED))
    assert found.accuracy == pytest.approx(np.mean([a == b for *_, a, b in TOKENS]))


def test_mistakes_are_told_apart():
    truth, predicted = ["B-A I-A O B-A O B-B O O".split()], ["B-A O O B-B O O O B-B".split()]  # noqa: SIM905
    matrix = of(conll(truth, predicted)).matrix
    cells = {(matrix.row_names[r], matrix.column_names[c]) for r, c in zip(matrix.rows, matrix.columns, strict=True)}
    assert cells == {
        ("A", "(wrong boundary)"),
        ("(wrong boundary)", "A"),
        ("A", "B"),
        ("B", "(missed)"),
        ("(spurious)", "B"),
    }


def test_what_cannot_be_read_is_refused(write, refusal):
    lines = '{"labels": ["B-A", "O"], "pred": ["B-A", "O"]}\n{"labels": ["B-A", "I-A", "O"], "pred": ["O", "O"]}\n'
    assert "Line 2 of" in refusal(write(lines, "a.jsonl"))
    assert "Line 23 of" in refusal(write("a B-A B-A\nb O O\n" * 11 + "c O\n", "a.txt"))
    assert "mix the schemes" in refusal(write("a B-A B-A\nb L-A E-A\nc O O\n", "a.txt"))


def test_plain_tags_in_lists_are_tokens_and_sizes_are_no_tags():
    lists = {
        "true": ["['DET', 'NOUN', 'NOUN']", "['VERB', 'VERB']"],
        "pred": ["['DET', 'NOUN', 'VERB']", "['VERB', 'VERB']"],
    }
    assert analysed(lists).result.report.overall["accuracy"] == 0.8
    assert analysed({"true": "SMLSML", "pred": "SMLSMM"}).result.report.labels == ["L", "M", "S"]


def test_intervals_and_comparisons_resample_sentences():
    truth, first = tagged(1, sentences=90, noise=0.2)
    second = [a if place % 3 else b for place, (a, b) in enumerate(zip(first, truth, strict=True))]
    analysis = of(conll(truth, first, second), intervals=True)
    scores = np.array(
        [[f1_score(truth[:n] + truth[n + 1 :], own[:n] + own[n + 1 :]) for n in range(90)] for own in (first, second)]
    )
    halves = [1.987 * np.sqrt(89 * own.var()) for own in (scores[0], scores[1] - scores[0])]  # t for 89 degrees
    (difference,) = analysis.comparison.differences(analysis.verdict_on)
    found = analysis.result.intervals.summaries["micro", "f1"], difference.test.interval
    assert [(high - low) / 2 for low, high in found] == pytest.approx(halves, rel=1e-3)
    assert difference.test.difference == pytest.approx(f1_score(truth, second) - f1_score(truth, first))


def test_models_in_rows_runs_and_groups_of_entities():
    sides = {
        (model, seed): tagged(0, noise=noise + seed / 10)[1]
        for model, noise in {"crf": 0, "bert": 0}.items()
        for seed in (0, 1)
    }
    truth = tagged(0)[0]
    rows = [
        (model, seed, n, "ab"[n % 2], *tags)
        for (model, seed), predicted in sides.items()
        for n, pair in enumerate(zip(truth, predicted, strict=True))
        for tags in zip(*pair, strict=True)
    ]
    columns = dict(zip(("model", "seed", "sentence", "genre", "true", "pred"), zip(*rows, strict=True), strict=True))
    analysis = analysed(columns, group_by=("genre",))
    assert analysis.models[1].by_run("micro_f1") == pytest.approx(
        [f1_score(truth, sides["bert", seed]) for seed in (0, 1)]
    )
    assert analysis.comparison.pairs[0].test("micro_f1").p == 1
    expected = f1_score(truth[::2] * 2, sides["crf", 0][::2] + sides["crf", 1][::2], average="macro")
    assert {own.name: own.values["macro_f1"] for own in analysis.groups.listed}["a"] == pytest.approx(expected)


def test_the_outside_tag_is_kept_off_the_heatmap_s_scale():
    matrix = analyse(Request((Source.at(EXAMPLES / "entities.conll"),)).changed(unit="token")).matrix
    assert matrix.amounts[matrix.neutral].tolist() == [matrix.amounts.max()]


def test_fasttext(write, report):
    truth = write("__label__a how, long\n__label__b why not\n__label__b so\n", "test.txt")
    assert (
        report(truth, write("__label__a 0.9\n__label__a 0.6\n__label__b 0.7\n", "out.txt")).by_label["b"]["recall"]
        == 0.5
    )


@pytest.mark.parametrize("classes", [["B-Class", "E-Class", "S-Class"], ["B-ALL", "B-CLL", "O"]])
def test_classes_that_look_like_tags_but_come_in_any_order_are_classes(classes):
    truth, predicted = np.random.default_rng(0).choice(classes, (2, 60))
    assert analysed({"true": truth, "pred": predicted}).result.report.labels == classes


def test_pieces_of_words_do_not_cut_an_entity():
    report = of("New B-LOC B-LOC\n##er X X\nYork I-LOC I-LOC\n\nis O O\n").result.report
    assert (report.values["support"].tolist(), report.averages["micro"]["f1"]) == ([1], 1)


def test_chunk_tags_are_not_the_truth_and_numbered_tags_can_be_named(write, report):
    expected = pytest.approx(f1_score(TRUTH, PREDICTED))
    gold = write(conll(TRUTH).replace("w ", "w NN B-NP "), "gold.txt")
    assert report(gold, write(conll(PREDICTED), "pred.txt")).averages["micro"]["f1"] == expected
    names = ["O", "B-LOC", "I-LOC", "B-PER", "I-PER"]
    rows = ({"labels": [-100, *map(names.index, a)], "preds": [0, *map(names.index, b)]} for a, b in PAIRS)
    found = report(write("\n".join(map(json.dumps, rows)), "a.jsonl"), "--target-names", ",".join(names))
    assert found.averages["micro"]["f1"] == expected


def test_a_true_label_that_is_no_tag_is_named(write, report):
    text = "word,true,pred\n" + conll(TRUTH, PREDICTED).replace(" ", ",") + "w,PERSON,O\n"
    assert "“PERSON”" in report(write(text)).notices["stray-tags"]
