"""Long tables, folders, splits and filters."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import analysed, noisy_labels, seeds
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from clfreport_gui.filters import Filter
from clfreport_gui.inputs.shape.paths import path_columns
from clfreport_gui.messages import Question
from clfreport_gui.pipeline.analysis import analyse
from clfreport_gui.request import Request, Source

MODELS = ("forest", "knn", "svm")
ORACLES = {
    "accuracy": metrics.accuracy_score,
    "macro_f1": lambda t, p: metrics.f1_score(t, p, average="macro", zero_division=0),
    "macro_precision": lambda t, p: metrics.precision_score(t, p, average="macro", zero_division=0),
    "weighted_recall": lambda t, p: metrics.recall_score(t, p, average="weighted", zero_division=0),
    "mcc": metrics.matthews_corrcoef,
}


def experiment(seed=0, rows=48, folds=3, repeats=2):
    """Repeated cross-validation, with a class so rare that some folds lack it."""
    random = np.random.default_rng(seed)
    names = np.array(["ant", "bee", "fly", "wasp"])
    truth, runs = random.choice(4, rows, p=[0.35, 0.3, 0.3, 0.05]), []
    splits = [np.array_split(random.permutation(rows), folds) for _ in range(repeats)]
    for model, repeat, fold in itertools.product(MODELS, range(repeats), range(folds)):
        test = splits[repeat][fold]
        predicted = np.where(random.random(len(test)) < 0.7, truth[test], random.integers(0, 4, len(test)))
        columns = {"model": model, "seed": repeat, "fold": fold, "id": test}
        runs.append(pd.DataFrame(columns | {"y_true": names[truth[test]], "y_pred": names[predicted]}))
    return pd.concat(runs, ignore_index=True)


def of(frame, **choices):
    return analysed(frame.to_dict("list"), **choices)


def save_runs(frame, folder, pattern="{model}_seed{seed}_fold{fold}.csv"):
    paths = []
    for (model, seed, fold), run in frame.groupby(["model", "seed", "fold"]):
        paths.append(folder / pattern.format(model=model, seed=seed, fold=fold))
        paths[-1].parent.mkdir(parents=True, exist_ok=True)
        run.drop(columns=["model", "seed", "fold"]).to_csv(paths[-1], index=False)
    return paths


@pytest.mark.filterwarnings("ignore:A single label was found")
@settings(max_examples=6)
@given(seeds)
def test_long_wide_and_folder_layouts_give_the_numbers_of_pandas_and_scikit_learn(seed):
    long = experiment(seed)
    wide = long.pivot(index=["seed", "fold", "id", "y_true"], columns="model", values="y_pred").add_prefix("pred_")
    layouts = [of(long), of(long.sample(frac=1, random_state=0)), of(long.drop(columns="id")), of(wide.reset_index())]
    with tempfile.TemporaryDirectory() as folder:
        save_runs(long, Path(folder))
        layouts.append(analyse(Request((Source.at(folder),))))
    for model, (key, oracle) in itertools.product(MODELS, ORACLES.items()):
        rows = long[long.model == model]
        expected = [oracle(run.y_true, run.y_pred) for _, run in rows.groupby(["seed", "fold"])]
        for analysis in layouts:
            (result,) = (own for own in analysis.models if own.name.endswith(model))
            assert result.by_run(key) == pytest.approx(expected)
            assert result.report.averages["macro"]["f1"] == pytest.approx(ORACLES["macro_f1"](rows.y_true, rows.y_pred))
    tests = [analyse(own.request.changed(baseline=own.models[0].name)) for own in layouts[:1]] + layouts[2:]
    assert len({round(own.comparison.pairs[0].test("macro_f1").p, 9) for own in tests}) == 1


@pytest.mark.parametrize(
    "pattern",
    [
        "{model}/seed_{seed}/fold_{fold}/predictions.csv",
        "model={model}/seed={seed}/fold={fold}/part-0.csv",
        "seed{seed}/preds_{model}_fold{fold}_test.csv",
        "{seed}{fold}_model={model},seed={seed},fold={fold}/out.csv",
        "{model}_s{seed}_fold{fold}_20240{fold}1{seed}-1200/out.csv",
        "{model}/{model}-run{seed}-split{fold}.csv",
    ],
)
def test_folders_as_people_name_them(pattern, tmp_path, report):
    save_runs(experiment(), tmp_path, pattern)
    models = report(tmp_path).document["models"]
    assert [(own["name"], own["runs"]["count"]) for own in models] == [(name, 6) for name in MODELS]


def test_files_named_after_runs_are_read_as_their_folder_is(tmp_path, report):
    paths = save_runs(experiment(), tmp_path)
    assert report(*paths).document == report(tmp_path).document


def test_numbered_parts_name_no_runs():
    assert path_columns(["out_0.csv", "out_1.csv"]) == {"part": ["0", "1"]}
    assert path_columns(["part-0-a1.csv", "part-1-b2.csv"]) == {}


def test_other_files_in_a_folder_are_skipped_and_named(tmp_path, write, report):
    paths = save_runs(experiment(), tmp_path, "{model}/seed{seed}/fold{fold}/predictions.csv")
    for path in paths:
        write("epoch,loss\n1,0.5\n2,0.4\n", path.with_name("history.csv"))
        write(b"\x80\x04", path.with_name("best.pt"))
    assert "best.pt, history.csv" in report(tmp_path).notices["other-files"]
    paths[0].write_text("oops\n")
    found = report(tmp_path)
    assert "forest/seed0/fold0/predictions.csv" in found.notices["skipped-files"]
    assert "same runs" in found.document["comparisons"][0]["verdict"]


def test_a_folder_without_predictions_says_so(tmp_path, write, refusal):
    write(b"\x89PNG", "a.png")
    write(b"\x80\x04", "b.pt")
    write(b"\x00\x04", "c.bin")
    assert "no file of predictions" in refusal(tmp_path)


def test_a_run_that_lacks_a_class_is_named():
    frame = pd.DataFrame({"fold": [0] * 6 + [1] * 6, "y_true": list("aabbccaabbab"), "y_pred": list("aabbcaaabbaa")})
    (notice,) = (own for own in of(frame).notices if own.kind == "lacking-class")
    assert "“fold 1” has no samples of “c”" in notice.text


def test_sorted_labels_do_not_show_that_samples_recur():
    frame = pd.DataFrame({"y_true": list("aaaaabbbbb") * 2, "y_pred": list("aaaabbbbbaaaabbbbbbb")})
    assert len(of(frame.assign(ward=np.repeat(["x", "y"], 10))).models) == 1
    with pytest.raises(Question, match="name models to compare"):
        of(frame.assign(model=np.repeat(["x", "y"], 10)))
    assert len(of(frame.assign(model=np.repeat(["x", "y"], 10)), model_column=("model",)).models) == 2


def test_ids_that_start_afresh_at_each_site_make_no_models():
    truth, predicted = noisy_labels(np.random.default_rng(0), 120, 2, 0.8)
    columns = {
        "ward": np.repeat(list("xyz"), 40),
        "id": np.tile(np.arange(40), 3),
        "y_true": truth,
        "y_pred": predicted,
    }
    assert len(analysed(columns).models) == 1


def test_any_column_under_which_samples_recur_names_models_and_says_so():
    frame = experiment(folds=1, repeats=1).drop(columns=["seed", "fold"]).rename(columns={"model": "prompt"})
    frame["prompt"] = frame.prompt.map(dict(zip(MODELS, ("long", "short", "terse"), strict=True)))
    analysis = of(frame)
    assert (analysis.models[1].name, analysis.notices[0].kind) == ("short", "models-in-rows")
    assert len(of(frame, model_column=("",)).predictions) == len(frame)


def test_stacked_datasets_are_offered_as_groups():
    frame = pd.concat([experiment(seed, repeats=1).assign(dataset=f"set {seed}") for seed in range(2)])
    analysis = of(frame)
    assert (len(analysis.models), analysis.notices[0].remedies[0].changes) == (3, {"group_by": ("dataset",)})
    assert "pooled-rows" not in {own.kind for own in of(frame, group_by=("dataset",)).notices}


@pytest.mark.parametrize(
    ("column", "values", "kept"),
    [
        ("split", ["train", "val", "test"], "split = test"),
        ("phase", ["Training", "Validation", "Training"], "phase = Validation"),
        ("划分", ["训练集", "验证集", "测试集"], "划分 = 测试集"),
        ("is_train", [True, True, False], "is_train = False"),
        ("department", ["training", "test", "sales"], None),
        ("vehicle", ["train", "bus", "car"], None),
    ],
)
def test_training_rows_are_left_out(column, values, kept):
    truth, predicted = noisy_labels(np.random.default_rng(0), 90, 3)
    columns = {column: values * 30, "y_true": truth, "y_pred": predicted}
    analysis = analysed(columns)
    assert ([own.shown for own in analysis.filters], len(analysis.predictions)) == (([kept], 30) if kept else ([], 90))
    for lifted in ({"where": ("",)}, {"group_by": (column,)}, {"where": (f"{column}!=nothing",)}):
        assert len(analysed(columns, **lifted).predictions) == 90


PEOPLE = pd.DataFrame(
    {
        "age": [18, 40, 65, "", 40.5, 9],
        "site": ["North", "south", "a,b", "", "north ", "1+1"],
        "day": ["2024-01-05", "2024-11-01", "2023-12-31", "", "2024-02-01", "2025-01-01"],
        "y_true": list("ababab"),
        "y_pred": list("abaaab"),
    }
)


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        (["age>=40"], [1, 2, 4]),
        (["age<18"], [5]),
        (["age = 40.0, 9"], [1, 5]),
        (["age!=40"], [0, 2, 3, 4, 5]),
        (["site=north"], [4]),
        (["SITE=SOUTH"], [1]),
        ([r"site=a\,b,"], [2, 3]),
        (["site~NOR", "age>20"], [4]),
        (["site~+"], [5]),
        (["day>=2024-02-01"], [1, 4, 5]),
        (["y_true=a"], [0, 2, 4]),
    ],
)
def test_filters(where, rows):
    assert of(PEOPLE, where=tuple(where)).predictions.rows.tolist() == rows


@pytest.mark.parametrize(
    ("where", "message"),
    [
        (["town=x"], "no column “town”"),
        (["site=east"], "The column holds “North”"),
        (["site=south,nort"], "No row has site = nort."),
        (["age>60", "site=south"], "No row meets all"),
        (["age>old"], "“old” is not one"),
        (["age"], "is not a filter"),
    ],
)
def test_bad_filters(where, message, write, refusal):
    assert message in refusal(write(PEOPLE.to_csv(index=False)), *(f"--where={text}" for text in where))


_TEXT = st.text(r"ab=!<>~,\ ", max_size=5).map(str.strip)


@given(
    _TEXT.filter(bool), st.sampled_from(["=", "!=", "<", "<=", ">", ">=", "~"]), st.lists(_TEXT, min_size=1, max_size=3)
)
def test_a_filter_survives_being_written_down(column, operator, values):
    own = Filter(column, operator, tuple(values if operator in ("=", "!=") else values[:1]))
    assert Filter.parse(str(own)) == own


@given(seeds)
def test_groups_keep_to_their_rows_when_others_are_left_out(seed):
    random = np.random.default_rng(seed)
    truth, predicted = noisy_labels(random, 200, 3)
    frame = pd.DataFrame({"sex": random.choice(["f", "m"], 200), "age": random.integers(20, 80, 200)})
    frame = frame.assign(y_true=np.where(random.random(200) < 0.2, "", truth.astype(str)), y_pred=predicted.astype(str))
    groups = of(frame, group_by=("sex", "age:40,60"), where=("age<75",)).groups.listed
    kept = frame[(frame.y_true != "") & (frame.age < 75)]
    bands = pd.cut(kept.age, [0, 40, 60, 99], right=False, labels=["< 40", "40 – <60", "≥ 60"])
    expected = (kept.y_true == kept.y_pred).groupby([kept.sex, bands], observed=True).agg(["size", "mean"])
    assert [(own.name, own.samples) for own in groups] == [
        (", ".join(key), size) for key, size in expected["size"].items()
    ]
    assert [own.values["accuracy"] for own in groups] == pytest.approx(list(expected["mean"]))


def test_a_column_of_measurements_is_cut_at_round_quartiles():
    truth, predicted = noisy_labels(np.random.default_rng(0), 100, 3)
    groups = analysed(
        {"bmi": np.linspace(16.2, 36.2, 100), "y_true": truth, "y_pred": predicted}, group_by=("bmi",)
    ).groups
    assert [own.name for own in groups.listed] == ["< 21", "21 – <26", "26 – <31", "≥ 31"]


@pytest.mark.parametrize("order", [["id", "class"], ["class", "id"]])
def test_a_row_for_each_class_is_one_sample(order):
    random = np.random.default_rng(0)
    names, truth = np.array(["ant", "bee", "fly"]), random.integers(0, 3, 40)
    scores = random.dirichlet([1, 1, 1], 40) * 0.7 + 0.3 * np.eye(3)[truth]
    wide = pd.DataFrame(scores, columns=names).assign(id=range(40), y_true=names[truth])
    long = wide.melt(["id", "y_true"], var_name="class", value_name="score").sort_values(order)
    report = of(long).result.report
    assert (report.counts.samples, report.overall["accuracy"]) == (40, np.mean(scores.argmax(axis=1) == truth))


def test_repeated_rows_are_pointed_out_and_can_count_once():
    frame = experiment(folds=1, repeats=1).query("model == 'knn'")[["id", "y_true", "y_pred"]]
    padded = pd.concat([frame, frame[:3]])
    assert of(padded).notices[0].text.startswith("3 rows repeat")
    assert of(padded, distinct=True).predictions.rows.tolist() == list(range(48))
    assert "repeated-rows" not in {own.kind for own in of(padded.assign(visit=range(51, 0, -1))).notices}


@pytest.mark.parametrize("positive", [None, "0"])
def test_models_in_one_column_of_scores_keep_their_own_kind_and_seeds_are_no_classes(positive):
    random = np.random.default_rng(0)
    truth = random.integers(0, 2, 60)
    margins = (2 * truth - 1) + random.normal(size=60)
    runs = [
        pd.DataFrame({"model": model, "seed": seed, "id": range(60), "y_true": truth, "score_1": scores})
        for model, scores in {"svm": margins, "knn": 1 / (1 + np.exp(-margins))}.items()
        for seed in (0, 1)
    ]
    assert [own.report.overall["accuracy"] for own in of(pd.concat(runs), positive=positive).models] == [
        np.mean((margins > 0) == truth)
    ] * 2


def test_the_sum_of_the_folds_is_not_another_fold(tmp_path, report):
    frame = experiment(repeats=1).query("model == 'knn'")
    save_runs(frame, tmp_path, "fold{fold}.csv")
    frame[["id", "y_true", "y_pred"]].to_csv(tmp_path / "oof.csv", index=False)
    found = report(tmp_path)
    assert (found.rows, found.runs["count"], "oof.csv" in " ".join(found.notices.values())) == (48, 3, True)


def test_runs_are_known_by_their_values_too():
    frame = experiment().rename(columns={"id": ".row"})
    frame = frame.assign(id=frame.pop("seed").map("Repeat{}".format), id2=frame.pop("fold").map("Fold{}".format))
    assert [len(own.breakdown.run_names) for own in of(frame).models] == [6] * 3


def test_a_patient_s_two_eyes_are_not_two_models():
    frame = experiment(folds=1, repeats=1).query("model != 'svm'").rename(columns={"id": "patient_id"})
    assert len(of(frame.assign(eye=frame.pop("model").map({"knn": "L", "forest": "R"}))).models) == 1


def test_a_model_that_the_split_leaves_out_is_named():
    frame = experiment(folds=2, repeats=1)
    frame["split"] = np.where((frame.pop("fold") == 0) | (frame.model == "svm"), "train", "test")
    assert "“svm”" in next(own.text for own in of(frame).notices if own.kind == "absent-models")


def test_blank_rows_between_the_models_change_nothing(write, report):
    text = experiment(folds=1, repeats=1).to_csv(index=False)
    spaced = text.replace("\nknn,", "\n,,,,,\nknn,", 1)
    assert report(write(spaced)).document["models"] == report(write(text)).document["models"]
