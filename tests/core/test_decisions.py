"""Thresholds, diagnostic measures and populations, against scikit-learn, statsmodels and the textbook formulas."""

import json

import numpy as np
import pytest
from helpers import EXAMPLES, analysed, csv_text, noisy_labels, seeds, words_of
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn import metrics
from statsmodels.stats.contingency_tables import Table2x2, mcnemar

from clfreport_gui.core.compare import Method, Obstacle
from clfreport_gui.request import TERM_TITLES

pytestmark = pytest.mark.filterwarnings("ignore")
TABLE = "true \\ predicted,+,-\n+,45,5\n-,30,120\n"
MAP = "Map \\ Reference,a,b,c,Area (ha)\na,40,6,4,100\nb,12,80,8,600\nc,3,7,50,300\n"
DIAGNOSIS = [
    EXAMPLES / "diagnosis.csv",
    "--true",
    "biopsy",
    "--pred",
    "ultrasound",
    "--pred",
    "MRI",
    "--score",
    "CA125",
]


def markers(seed, rows=160):
    """Whole numbers make ties."""
    random = np.random.default_rng(seed)
    truth = np.arange(rows) % 5 < 2
    shared = random.normal(size=rows)
    crp, ldh = ((100 + 9 * (gap * truth + shared + random.normal(size=rows))).round() for gap in (1.5, 1.0))
    return truth, crp, ldh, {"outcome": truth.astype(int), "crp": crp, "ldh": ldh}


def delong_by_pairs(truth, *scores):
    wins = [(np.sign(own[truth][:, None] - own[~truth]) + 1) / 2 for own in scores]
    parts = [np.atleast_2d(np.cov([own.mean(axis) for own in wins])) / wins[0].shape[1 - axis] for axis in (0, 1)]
    return np.array([own.mean() for own in wins]), sum(parts)


@given(seeds)
def test_delong_from_ranks_equals_the_table_of_pairs(seed):
    truth, crp, ldh, columns = markers(seed)
    analysis = analysed(columns, true="outcome", score=("crp", "ldh"))
    aucs, covariance = delong_by_pairs(truth, crp, ldh)
    assert analysis.result.delong() == pytest.approx((aucs[0], covariance[0, 0], 64))
    assert analysis.result.interval_of("roc_auc") == pytest.approx(
        norm.interval(0.95, aucs[0], covariance[0, 0] ** 0.5)
    )
    test, spread = analysis.comparison.pairs[0].test(analysis.verdict_on), (covariance @ [1, -1] @ [1, -1]) ** 0.5
    assert test.method == Method.DELONG
    assert (test.difference, test.p) == pytest.approx((aucs[1] - aucs[0], 2 * norm.sf(abs(aucs[1] - aucs[0]) / spread)))


def test_counted_rows_give_the_delong_of_their_samples():
    columns = markers(0)[3]
    choices, times = {"true": "outcome", "score": ("crp", "ldh")}, np.arange(160) % 3 + 1
    counted = analysed(columns | {"n": times}, count="n", **choices)
    plain = analysed({name: values.repeat(times) for name, values in columns.items()}, **choices)
    assert counted.result.delong() == pytest.approx(plain.result.delong())
    assert counted.comparison.pairs[0].test("roc_auc").p == pytest.approx(plain.comparison.pairs[0].test("roc_auc").p)


@given(seeds, st.booleans())
def test_a_measurement_opens_at_youdens_cut_off_either_way(seed, is_low):
    truth, crp, _, _ = markers(seed)
    level = 300 - crp if is_low else crp
    evaluation = analysed(
        {"outcome": truth.astype(int), "level": level}, true="outcome", score=("level",)
    ).result.evaluation
    false_positives, recalls, _ = metrics.roc_curve(truth, crp)
    called = level <= evaluation.threshold if is_low else level >= evaluation.threshold
    assert called[truth].mean() - called[~truth].mean() == pytest.approx((recalls - false_positives).max())
    assert (evaluation.predicted == called).all()
    assert evaluation.threshold in level


@given(seeds)
def test_a_threshold_is_tuned_on_its_own_rows_and_only_then_not_flattering(seed):
    truth, crp, _, columns = markers(seed)
    is_val, choices = np.arange(160) < 80, {"true": "outcome", "score": ("crp", "ldh"), "tune": (("", "cost:1:3"),)}
    columns |= {"split": np.where(is_val, "val", "test")}
    apart = analysed(columns, where=("split=test",), tune_where=("split=val",), **choices)

    def cost(threshold):
        return ((crp >= threshold) & ~truth)[is_val].sum() + 3 * ((crp < threshold) & truth)[is_val].sum()

    assert cost(apart.result.evaluation.threshold) == min(map(cost, [*crp, np.inf]))
    assert (
        apart.result.report.overall["accuracy"] == ((crp >= apart.result.evaluation.threshold) == truth)[~is_val].mean()
    )
    assert apart.comparison.pairs[0].test("accuracy").method == Method.MCNEMAR
    for overlapping in (analysed(columns, tune_where=("split=val",), **choices), analysed(columns, **choices)):
        assert overlapping.comparison.pairs[0].test("accuracy").method == Obstacle.TUNED
        assert "flattering-threshold" in [notice.kind for notice in overlapping.notices]


def test_each_label_is_tuned_on_its_own(write, report):
    truth = np.array([[1, 0, 0], [1, 1, 0], [0, 1, 0], [0, 0, 0]])
    scores = np.array([[0.3, 0.6, 0.1], [0.2, 0.9, 0.1], [0.1, 0.8, 0.1], [0.05, 0.7, 0.1]])
    columns = {
        f"{side}_{name}": own[:, k] for side, own in (("true", truth), ("prob", scores)) for k, name in enumerate("xyz")
    }
    found = report(write(csv_text(columns)), "--tune", "f1", "--tune-each-label")
    assert [(own["threshold"], own["f1"]) for own in found.classes[:2]] == [(0.2, 1), (0.8, 1)]
    assert "“z” could not be tuned alone" in found.notices["derived-predictions"]


@given(seeds, st.sampled_from([0.5, 2, 3.5]))
def test_f_beta_and_likelihood_ratios_are_scikit_learns(seed, beta):
    truth, predicted = noisy_labels(np.random.default_rng(seed), 120, 3)
    key = f"f{beta}"
    result = analysed(
        {"y_true": truth, "y_pred": predicted}, metrics=(key, "lr_positive", "lr_negative"), intervals=True
    ).result
    np.testing.assert_allclose(
        result.report.values[key], metrics.fbeta_score(truth, predicted, beta=beta, average=None)
    )
    for average in ("micro", "macro", "weighted"):
        assert result.report.averages[average][key] == pytest.approx(
            metrics.fbeta_score(truth, predicted, beta=beta, average=average)
        )
    ratios = [result.report.values[own][1] for own in ("lr_positive", "lr_negative")]
    assert ratios == pytest.approx(metrics.class_likelihood_ratios(truth == 1, predicted == 1), nan_ok=True)
    if (cells := metrics.confusion_matrix(truth != 1, predicted != 1)).all():
        assert result.intervals.of_class("lr_positive", 1) == pytest.approx(Table2x2(cells).riskratio_confint())


def test_an_undefined_ratio_is_marked_whatever_zero_division_is(write, cli, report):
    words = write("y_true,y_pred\n1,1\n1,0\n0,0\n"), "--metrics", "lr_positive", "--zero-division", "1"
    assert report(*words).by_label["1"]["lr_positive"] is None
    assert "undefined" in cli(*words).out


@given(seeds)
def test_paired_sensitivity_and_specificity_are_mcnemars_within_each_class(seed):
    random = np.random.default_rng(seed)
    truth = np.arange(90) % 3 == 0
    a, b = (truth ^ (random.random(90) < rate) for rate in (0.3, 0.15))
    analysis = analysed(
        {"y_true": truth * 1, "pred_a": a * 1, "pred_b": b * 1}, pred=("pred_a", "pred_b"), terms="medicine"
    )
    assert analysis.verdicts_on == ("recall", "specificity")
    for key, rows in (("recall", truth), ("specificity", ~truth)):
        test, table = analysis.comparison.pairs[0].test(key), metrics.confusion_matrix(a[rows], b[rows], labels=[0, 1])
        assert test.p == pytest.approx(mcnemar(table).pvalue)
        assert test.difference == pytest.approx((b == truth)[rows].mean() - (a == truth)[rows].mean())


@given(seeds, st.floats(0.001, 0.999))
def test_a_prevalence_is_a_weight_for_each_true_class(seed, prevalence):
    truth, crp, _, _ = markers(seed)
    scores, site = crp / 200, np.arange(160) % 2
    columns = {"y_true": truth * 1, "prob": scores, "site": site}
    analysis = analysed(columns, prevalence=prevalence, threshold=(("", 0.53),), group_by=("site",), intervals=True)
    report, weights = analysis.result.report, np.where(truth, prevalence / 64, (1 - prevalence) / 96)
    expected = metrics.precision_recall_fscore_support(truth, scores >= 0.53, sample_weight=weights)
    np.testing.assert_allclose([report.values[key] for key in report.columns], [*expected[:3], [96, 64]])
    assert report.averages["weighted"]["f1"] == pytest.approx(
        metrics.f1_score(truth, scores >= 0.53, average="weighted", sample_weight=weights)
    )
    assert analysis.result.value_of("average_precision") == pytest.approx(
        metrics.average_precision_score(truth, scores, sample_weight=weights)
    )
    group = analysis.groups.listed[0]
    own = analysed(columns, prevalence=prevalence, threshold=(("", 0.53),), group_by=("site",), group=group.name)
    assert group.values["precision"] == pytest.approx(own.result.value_of("precision"))


def test_the_predictive_value_at_a_prevalence_has_mercaldos_interval(write, report):
    found = report(write(TABLE), "--prevalence", "2%", "--intervals").by_label["+"]
    logit, spread = np.log(0.9 * 0.02 / (0.2 * 0.98)), np.sqrt(0.1 / 0.9 / 50 + 0.8 / 0.2 / 150)
    assert found["intervals"]["precision"] == pytest.approx(
        1 / (1 + np.exp(-np.array(norm.interval(0.95, logit, spread))))
    )
    assert found["intervals"]["recall"] == report(write(TABLE), "--intervals").by_label["+"]["intervals"]["recall"]


def test_areas_beside_a_matrix_are_offered_and_give_olofssons_estimates(write, cli, report):
    path = write(MAP)
    offer = next(line for line in cli(path).err.splitlines() if "Weigh by area" in line)
    found = report(path, *words_of(offer.partition(": ")[2]))
    counts, weights = np.array([[40, 6, 4], [12, 80, 8], [3, 7, 50]]), np.array([0.1, 0.6, 0.3])
    drawn = counts.sum(axis=1)
    cells = weights[:, None] * counts / drawn[:, None]
    errors = np.sqrt(((weights[:, None] * cells - cells**2) / (drawn[:, None] - 1)).sum(axis=0))
    assert found.accuracy == pytest.approx(np.trace(cells))
    for entry, share, error, support in zip(found.classes, cells.sum(axis=0), errors, counts.sum(axis=0), strict=True):
        assert [entry["area"], entry["support"]] == pytest.approx([1000 * share, support])
        assert entry["intervals"]["area"] == pytest.approx(
            [1000 * (share - 1.96 * error), 1000 * (share + 1.96 * error)]
        )
    assert "few-errors" not in found.notices
    assert "“a”" in report(write(MAP.replace("b,12", "b,2")), *words_of(offer.partition(": ")[2])).notices["few-errors"]


@pytest.mark.parametrize(
    ("text", "words", "message"),
    [
        (TABLE, "--prevalence 2", "between 0 and 1"),
        (MAP, "--prevalence 0.1", "two classes"),
        (MAP, "--area a=1 --area b=2", "area of “c” is missing"),
        (MAP, "--area a=1 --area b=2 --area c=3 --area d=1", "“d” has an area, but no sample"),
        ("y,prob\n0,.9\n1,.8\n0,.1\n", "--tune precision:0.9", "No threshold gives"),
        ("y,prob,part\n0,.3,a\n0,.2,a\n1,.8,b\n0,.1,b\n", "--tune f1 --tune-where part=a", "lack “1”"),
        ("y,prob\n0,.3\n1,.8\n", "--threshold svm=0.4", "No model “svm”"),
        ("y,prob\n0,.3\n1,.8\n", "--score-direction low", "never turned round"),
        ("y,crp,ldh\n0,3,200\n1,8,400\n", "--true y --score crp --score ldh --threshold 5", "“crp”, “ldh”"),
    ],
)
def test_bad_choices_are_named(write, refusal, text, words, message):
    assert message in refusal(write(text), *words.split())


def test_a_score_under_chance_is_never_turned_round_unasked(write, report, refusal):
    truth, crp, _, _ = markers(1)
    falling = (crp.mean() - crp) / 10
    assert "under-chance" in report(write(csv_text({"y_true": truth * 1, "logit": falling}))).notices
    words = write(csv_text({"y_true": truth * 1, "t_score": falling})), "--score", "t_score"
    assert "--score-kind other" in refusal(*words)
    for answer in (["--score-kind", "other"], ["--score-direction", "low"]):
        found = report(*words, *answer).scores
        assert (found["direction"], found["roc_auc"]) == ("low", pytest.approx(metrics.roc_auc_score(truth, crp)))


def test_laboratory_limits_rank_just_beyond_and_a_missing_value_is_left_out(write, report):
    rows = "benign,<0.1\nmalignant,0.1\nbenign,100\nmalignant,＞ 100\nmalignant,\nbenign,n.d.\n"
    found = report(write("biopsy,level\n" + rows), "--true", "biopsy", "--score", "level")
    assert (found.rows, found.scores["roc_auc"]) == (4, 0.75)
    assert "lines 6, 7" in found.notices["no-measurement"]


def test_a_table_of_patients_is_offered_as_tests_and_markers(cli, report):
    asked = cli(EXAMPLES / "diagnosis.csv")
    assert (asked.status, " ".join(DIAGNOSIS[1:]) + " --terms medicine" in asked.err) == (1, True)
    found = report(*DIAGNOSIS)
    assert [model["name"] for model in found.document["models"]] == ["ultrasound", "MRI", "CA125"]
    assert (found.positive, found.labels) == ("malignant", ["benign", "malignant"])


@pytest.mark.parametrize("terms", TERM_TITLES)
def test_terms_change_no_number_and_every_export_has_them(cli, tmp_path, terms):
    def numbers(document, path=()):
        if isinstance(document, dict | list):
            items = document.items() if isinstance(document, dict) else enumerate(document)
            return {key: own for name, item in items for key, own in numbers(item, (*path, name)).items()}
        return {path: document}

    usual, own = (
        numbers(json.loads(cli(*DIAGNOSIS, "--intervals", "--format", "json", *more).out)["models"])
        for more in ([], ["--terms", terms])
    )
    assert usual.items() <= own.items()
    word = {"ml": "ecall", "medicine": "Sensitivity", "mapping": "Producer", "agreement": "Specific agreement"}[terms]
    for file_format in ("text", "markdown", "latex", "html"):
        assert word in cli(*DIAGNOSIS, "--terms", terms, "--format", file_format).out
    for plot in ("roc", "pr", "threshold", "distribution"):
        assert (
            cli(
                *DIAGNOSIS, "--terms", terms, "--plot", plot, "-o", tmp_path / "a.svg", "-o", tmp_path / "a.xlsx"
            ).status
            == 0
        )


def test_raters_are_never_called_true_or_predicted(write, cli):
    path = write("rater_1,rater_2\n" + "yes,yes\nyes,no\nno,no\nno,no\nunsure,no\n" * 4)
    words = path, "--terms", "agreement", "--true", "1", "--pred", "2"
    said = "".join(cli(*words, "--explain", own).out for own in ("yes", "accuracy", "kappa"))
    said += "".join(cli(*words, "--export", own).out for own in ("matrix", "confusions"))
    assert "raters agreed on 12" in said
    assert not [word for word in ("true", "truth", "predict", "mistake") if word in said.lower()]


def test_a_threshold_in_percent_and_one_outside_the_scores(write, report):
    path = write("y,prob\n0,.1\n0,.3\n1,.25\n1,.8\n")
    assert report(path, "--threshold", "20%").threshold == 0.2
    assert any("lies outside" in text for text in report(path, "--threshold", "20").notices.values())


def test_words_among_measurements_are_asked_about_and_marks_are_not(write, report, refusal):
    rows = "biopsy,level\nbenign,1.5 ng/mL\nbenign,2 ng/mL\nmalignant,{}\nmalignant,9 ng/mL\nmalignant,7 ng/mL\n"
    words = "--true", "biopsy", "--score", "level"
    assert report(write(rows.format("12↑")), *words).rows == 5
    assert "no numbers" in refusal(write(rows.format("very high\nmalignant,high\nmalignant,high")), *words)


@pytest.mark.parametrize(("positive", "negative"), [("cancer", "no cancer"), ("恶性", "良性"), ("toxic", "non-toxic")])
def test_a_negated_label_is_the_negative_one(write, report, positive, negative):
    assert report(write(f"true,pred\n{positive},{positive}\n{negative},{negative}\n")).positive == positive
