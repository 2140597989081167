"""Labels in free-form answers."""

import pytest
from helpers import EXAMPLES, analysed
from sklearn import metrics

from clfreport_gui.inputs.build.answers import find_labels

MOODS, LETTERS, YES_NO = ["positive", "negative", "very negative"], list("ABCD"), ["yes", "no"]


@pytest.mark.parametrize(
    ("labels", "answer", "label", "rule"),
    [
        (MOODS, "**Positive.**", "positive", "whole"),
        (MOODS, "<think>negative?</think>\npositive", "positive", "whole"),
        (MOODS, "Answer: negative. On reflection, the final answer is positive", "positive", "marker"),
        (MOODS, '{"label": "negative", "why": "nothing positive"}', "negative", "marker"),
        (MOODS, "This reads as very negative to me", "very negative", "mention"),
        (MOODS, "It is not positive.", None, "invalid"),
        (MOODS, "I wouldn't call this one positive", None, "invalid"),
        (MOODS, "The answer is not negative", None, "invalid"),
        (MOODS, "Answer: positive or negative", None, "invalid"),
        (MOODS, "Partly positive, and in places negative", None, "invalid"),
        (MOODS, "He spoke positively of it", None, "invalid"),
        (MOODS, "<think>surely positive, since", None, "invalid"),
        (LETTERS, r"A sum gives \boxed{\text{C}}", "C", "marker"),
        (LETTERS, "B) because it melts", "B", "mention"),
        (LETTERS, "A good question, with no reply", None, "invalid"),
        (LETTERS, "Answer: A good guess is hard", None, "invalid"),
        (LETTERS, "the answer is a mystery", None, "invalid"),
        (LETTERS, "A. water\nB. ice\nC. steam", None, "invalid"),
        (LETTERS, "The answer is A or B", None, "invalid"),
        (LETTERS, "经过分析，答案是B。", "B", "marker"),
        (LETTERS, "The answer is C. A common wrong answer is B.", "C", "marker"),
        (LETTERS, "The answer is D. If the answer is A, nothing fits", "D", "marker"),
        (LETTERS, "I do not think the answer is A.", None, "invalid"),
        (LETTERS, "Answer: A is wrong, so C", None, "invalid"),
        (LETTERS, "The answer is A. Wait, it has to be C.", None, "invalid"),
        (LETTERS, "D.C. is the capital", None, "invalid"),
        (MOODS, "Sentiment: negative\nThe opening sentiment is positive, though", "negative", "marker"),
        (MOODS, "It is far from positive.", None, "invalid"),
        (["1", "2", "3"], "Answer: 2-3", None, "invalid"),
        (["1", "2", "3"], "Rating: 2/3", "2", "marker"),
        (["正面", "负面"], "这条评论非常正面", "正面", "mention"),
        (YES_NO, "Yes, there is no doubt", "yes", "mention"),
        (YES_NO, "No one can say for sure", None, "invalid"),
        (YES_NO, "There is no way to tell", None, "invalid"),
        (["1", "2", "3"], "Rating: 2.5 stars overall", None, "invalid"),
        (["正面", "负面"], "这条评论是负面的", "负面", "mention"),
        (["正面", "负面"], "这条评论不是负面的", None, "invalid"),
        (["spam", "not_spam"], "This message is not spam at all", "not_spam", "mention"),
    ],
)
def test_rules(labels, answer, label, rule):
    (found,) = find_labels([answer], labels, None)
    assert (found.label, found.rule) == (label, rule)


COLUMNS = {
    "gold": ["cat", "dog", "dog", "cat"],
    "response": ["It is a cat.", "Answer: cat", "I really cannot tell you", "cat"],
}


def test_an_invalid_answer_is_a_miss_outside_the_averages():
    result = analysed(COLUMNS).result
    expected = metrics.f1_score(COLUMNS["gold"], ["cat", "cat", "?", "cat"], labels=["cat", "dog"], average="macro")
    assert (result.report.labels, result.report.averages["macro"]["f1"], result.invalid_rate) == (
        ["cat", "dog"],
        expected,
        0.25,
    )
    assert len(analysed(COLUMNS, exact_labels=True).result.report.labels) == 5


def test_one_answer_can_be_reassigned_and_codes_given_their_words():
    assert analysed(COLUMNS, map_pred=(("I really cannot tell you", "dog"),)).result.report.overall["accuracy"] == 0.75
    coded = analysed(COLUMNS | {"gold": [0, 1, 1, 0]}, map_true=(("0", "cat"), ("1", "dog")))
    assert coded.result.report.overall["accuracy"] == 0.5


def test_short_invented_labels_stay_classes_until_they_are_called_invalid():
    columns = {"true": ["cat", "dog"] * 4, "pred": ["cat", "dog", *(f"pet{n}" for n in range(6))]}
    analysis = analysed(columns)
    assert (analysis.matrix.shape, analysis.matrix.compact.shape) == ((8, 8), (2, 8))
    (remedy,) = next(own for own in analysis.notices if own.kind == "invented-labels").remedies
    assert analysed(columns, **remedy.changes).result.invalid_rate == 0.75


@pytest.mark.parametrize("pattern", ["(unclosed", "no group", r"(?<=is )(\w+)"])
def test_a_bad_pattern_is_an_error(pattern, refusal):
    assert "pattern cannot be used" in refusal(EXAMPLES / "answers.csv", "--answer-pattern", pattern)


def test_no_pattern_runs_away():
    assert [own.label for own in find_labels(["a" * 5000 + "!", "A"], LETTERS, r"^((?:a+)+|A)$")] == [None, "A"]


def test_a_long_invented_label_is_no_answer():
    assert (
        "hot dog stand sign"
        in analysed(
            {"true": ["cat", "dog"] * 2, "pred": ["cat", "dog", "cat", "hot dog stand sign"]}
        ).result.report.labels
    )
