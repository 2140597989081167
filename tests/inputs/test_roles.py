import numpy as np
import pytest
from helpers import PREDICTED, PROBABILITY, TRUTH, analysed, columns_of, csv_text
from sklearn.metrics import roc_auc_score

from clfreport_gui.messages import Question


@pytest.mark.parametrize(
    ("layout", "truth", "models"),
    [
        ("Predicted Label=predicted,True Label=truth", "True Label", ["Predicted Label"]),
        ("样本=id,预测=predicted,实际=truth", "实际", ["预测"]),
        ("yHat=predicted,groundTruth=truth", "groundTruth", ["yHat"]),
        ("label=predicted,true_label=truth", "true_label", ["label"]),
        ("prediction=probability,target=truth", "target", ["prediction"]),
        ("correct=truth,guess=predicted", "correct", ["guess"]),
        ("label=truth,prediction=predicted,correct=flag,is_true=flag", "label", ["prediction"]),
        ("label=truth,output=predicted,prediction_correct=flag", "label", ["output"]),
        ("sex=feature,Survived=truth,smoker=feature,prediction_label=predicted", "Survived", ["prediction_label"]),
        ("Survived=truth,Label=predicted,Score=confidence", "Survived", ["Label"]),
        (".pred_class=predicted,.pred_0=complement,.pred_1=probability,churn=truth", "churn", [".pred_class"]),
        ("y_true=truth,sex=feature,score=probability", "y_true", ["score"]),
        ("has_model_car=feature,target=truth,pred=predicted", "target", ["pred"]),
        ("Actual=truth,Decision Tree=predicted,kNN=other,sex=feature", "Actual", ["Decision Tree", "kNN"]),
        ("y=truth,pred_a=predicted,pred_b=other", "y", ["pred_a", "pred_b"]),
        ("y=truth,prob_svm=probability,prob_forest=confidence", "y", ["prob_svm", "prob_forest"]),
        ("has_real_estate=feature,target=truth,pred=predicted", "target", ["pred"]),
        ("gold_member=feature,label=truth,pred=predicted", "label", ["pred"]),
        ("manual=unrelated,target=truth,prob=probability", "target", ["prob"]),
        ("gold=truth,label=predicted,prob=probability", "gold", ["label"]),
        ("manual_gear=unrelated,Survived=truth,pred=predicted", "Survived", ["pred"]),
        ("审核人=three,系统版本=site,标签=truth,概率=probability", "标签", ["概率"]),
        ("credit_score=noise,y=truth,proba=probability", "y", ["proba"]),
        ("label=predicted,correct_label=truth", "correct_label", ["label"]),
        ("bert_label=predicted,label=truth", "label", ["bert_label"]),
        ("模型标注=predicted,人工标注=truth", "人工标注", ["模型标注"]),
        ("模型判定=predicted,人工判定=truth", "人工判定", ["模型判定"]),
        ("算法分类=predicted,审核结果=truth", "审核结果", ["算法分类"]),
        ("label=truth,top1=predicted,top1_prob=confidence,top2=other", "label", ["top1"]),
        ("category=three,is_fraud=truth,score=probability", "is_fraud", ["score"]),
        ("label=truth,top_1=predicted,top_2=other,confidence_1=confidence", "label", ["top_1"]),
        ("target=truth,pred1=predicted,pred2=other", "target", ["pred1", "pred2"]),
        ("label=truth,bert_prediction=predicted,bert_raw_label=predicted", "label", ["bert_prediction"]),
        ("Prediksi=predicted,Aktual=truth", "Aktual", ["Prediksi"]),
        ("predicción=predicted,etiqueta=truth", "etiqueta", ["predicción"]),
        ("fold=step,idh=truth,age_prob=probability", "idh", ["age_prob"]),
        ("EmployeeNumber=badge,actual=truth,随机森林=probability", "actual", ["随机森林"]),
        ("y=truth,Mine=probability,XGBoost=noise,SVM=confidence,age=badge", "y", ["Mine", "XGBoost", "SVM"]),
        ("y=truth,SVM=probability,DecisionTree=other,XGBoost=noise", "y", ["SVM", "DecisionTree", "XGBoost"]),
        ("id=id,model=three,p_fake=probability,label=truth", "label", ["p_fake"]),
        ("id=id,model=three,repetition=feature,msi=truth,proba=probability", "msi", ["proba"]),
        ("y_a=predicted,y_a_prob=probability,y_b=sure,y_b_prob=confidence,death=truth", "death", ["y_a", "y_b"]),
        (
            "Actual=truth,a_Prob=probability,a_Class=predicted,b_Prob=confidence,b_Class=sure",
            "Actual",
            ["a_Class", "b_Class"],
        ),
        (
            "risk_level=three,churned=truth,churn_probability=probability,model_risk=site",
            "churned",
            ["churn_probability"],
        ),
        ("is_fraud=truth,fraud_flag=predicted,abroad=other,fraud_score=probability", "is_fraud", ["fraud_flag"]),
        ("years=step,loans=next_step,loan_status=truth,risk_score=probability", "loan_status", ["risk_score"]),
        ("Eye=other,y=truth,SVM=probability,XGBoost=noise", "y", ["SVM", "XGBoost"]),
        ("churn=truth,churn_proba=probability,expected_loss=noise,band=three,tier=three", "churn", ["churn_proba"]),
        ("y=truth,.fitted=probability,.hat=confidence", "y", [".fitted"]),
    ],
)
def test_roles_come_from_headers_and_content(layout, truth, models):
    analysis = analysed(columns_of(layout))
    assert analysis.dataset.loaded.roles.truth.title == truth
    assert [result.name for result in analysis.results] == models
    assert analysis.result.report.overall["accuracy"] == np.mean(TRUTH == PREDICTED)


def test_a_near_miss_is_named(write, report):
    found = report(write(csv_text(columns_of("y=truth,pred=predicted,svm=feature"))))
    assert (len(found.document["models"]), "“svm”" in found.notices["unused-model"]) == (1, True)


def test_a_pattern_over_labels_is_several_models_and_an_option_is_given_once(write, report, cli):
    path = write(csv_text(columns_of("y=truth,run_a=predicted,run_b=other")))
    assert [model["name"] for model in report(path, "--pred", "run_*").document["models"]] == ["run_a", "run_b"]
    assert cli(path, "--true", "y", "--true", "run_a").status == cli(path, "--header", "--no-header").status == 2


@pytest.mark.parametrize(
    ("score", "models"),
    [
        ("level", [("pred_a", True), ("pred_b", False)]),
        ("other", [("other", True), ("pred_a", False), ("pred_b", False)]),
    ],
)
def test_a_chosen_score_goes_to_its_own_model_or_stands_alone(score, models):
    analysis = analysed(
        columns_of("y=truth,pred_a=predicted,pred_b=other,level=probability,other=noise"), score=(score,)
    )
    assert sorted((result.name, bool(result.evaluation.scoring)) for result in analysis.results) == models


@pytest.mark.parametrize(
    ("layout", "scores"),
    [
        ("quality_score=noise,y_prob=probability", "y_prob"),
        ("credit_score=noise", None),
        ("credit_score=noise,risk_score=probability", "risk_score"),
        ("p_left=noise,p_right=probability", "p_right"),
        ("prob_true_class=of_truth", None),
    ],
)
def test_scores_have_to_be_the_models(layout, scores):
    (model,) = analysed(columns_of(f"y=truth,pred=predicted,{layout}")).dataset.loaded.roles.models
    assert (model.scores and model.scores.title) == scores


@pytest.mark.parametrize("place", [19_995, 7_777])
def test_a_truth_that_is_filled_in_for_a_few_rows(write, report, place):
    rows = ["x,,x"] * 20_000
    rows[place : place + 2] = "y,x,x", "y,y,x"
    assert report(write("\n".join(["kind,label,pred", *rows, ""]))).cells == {("x", "x"): 1, ("y", "x"): 1}


def test_a_model_that_mostly_answers_in_other_words_is_kept():
    truth = ["cat", "dog"] * 10
    analysis = analysed({"y": truth, "pred_a": ["cat", *["no idea"] * 19], "pred_b": truth})
    assert [result.name for result in analysis.results] == ["pred_a", "pred_b"]


def test_position_decides_last_with_a_notice():
    analysis = analysed({"left": ["cat", "dog"] * 4, "right": ["cat", "cat"] * 4})
    assert analysis.dataset.loaded.roles.truth.title == "left"
    assert analysis.notices[0].kind == "guessed-roles"


@pytest.mark.parametrize(
    "layout",
    [
        "id=id,prediction=predicted",
        "=id,prediction=predicted,probability=probability",
        "a=feature,b=feature,pred=other",
    ],
)
def test_a_file_with_no_truth_gets_a_question(layout):
    with pytest.raises(Question):
        analysed(columns_of(layout))


def test_columns_are_chosen_by_name_or_position(write, report, refusal):
    path = write("a,b,c\nx,x,y\ny,x,y\n")
    assert report(path, "--true", "c", "--pred", "1").cells == {("y", "x"): 1, ("y", "y"): 1}
    assert "“a”, “b”, “c”" in refusal(path, "--true", "d")


@pytest.mark.parametrize("name", ["count", "n", "Freq", "count(1)", "0", "pixels", "Count of id", "样本数量", "len"])
def test_grouped_rows_are_counts(write, report, name):
    assert report(write(f"label,prediction,{name}\na,a,40\na,b,10\nb,b,50\n")).rows == 100


@pytest.mark.parametrize(
    "text",
    ["y,pred,total,pct\na,a,40,.4\na,b,10,.1\nb,b,50,.5\n", "total,y,pred\n40,a,a\n10,a,b\n50,b,b\n"],
)
def test_counts_need_not_come_last(write, report, text):
    assert report(write(text)).rows == 100


@pytest.mark.parametrize("text", ["y,pred,Anzahl\na,a,40\na,b,10\nb,b,50\n", " 40 a a\n 10 a b\n 50 b b\n"])
def test_what_may_be_counts_is_asked_about(write, refusal, text):
    assert "how many samples" in refusal(write(text))


def test_a_measurement_does_not_make_rows_look_grouped(write, report):
    assert report(write("age,y,pred,size\n31,a,a,40\n45,a,a,12\n52,a,b,10\n28,b,b,50\n")).rows == 4


def test_thousands_of_counted_pairs(write, report):
    rows = [f"{true},{predicted},2" for true in range(60) for predicted in range(60)]
    assert report(write("\n".join(["y,pred,count", *rows, ""]))).rows == 7200


def test_subtotals_are_no_class_but_a_class_can_be_called_total(write, report):
    pivot = report(write("y,pred,count\na,a,4\na,b,1\na Total,,5\nb,b,5\nb 汇总,,5\nc,c,1\n"))
    assert (pivot.labels, pivot.rows, list(pivot.notices)) == (["a", "b", "c"], 11, ["subtotal"])
    assert report(write("y,pred\na,a\na,b\n小计,2\nb,b\nb,b\n")).labels == ["a", "b"]
    assert report(write("y,pred\ndate,date\ntotal,date\ndate,date\n")).labels == ["date", "total"]


@pytest.mark.parametrize("row", ['a,a,"1,240"', "a,a,1 240", "a;a;1 240,0"])
def test_thousands_in_counts(write, report, row):
    text = "label,prediction,count\n{}\na,b,10\nb,b,50\n".replace(",", row[1]).format(row)
    assert report(write(text)).rows == 1300


def test_a_count_that_is_no_number_is_never_ignored(write, refusal):
    assert "Line 2" in refusal(write("label,prediction,count\na,a,#DIV/0!\na,b,10\nb,b,50\n"))


def test_doubtful_counts_are_asked_about_and_a_weight_is_only_offered(write, report, refusal):
    repeats = write("label,prediction,count\na,a,4\na,a,3\nb,b,5\n")
    assert "--count count" in refusal(repeats)
    assert (report(repeats, "--count", "count").rows, report(repeats, "--weight", "").rows) == (12, 3)
    with_ids = report(write("id,label,prediction,count\n1,a,a,4\n2,a,b,3\n3,b,b,5\n"))
    assert (with_ids.rows, list(with_ids.notices)) == (3, ["unused-count"])
    weights = report(write("label,prediction,weight\na,a,0.5\nb,a,1.5\nb,b,2\n"))
    assert (weights.accuracy, list(weights.notices)) == (2 / 3, ["unused-weight"])


@pytest.mark.parametrize("weight", ["-2.5", "", "heavy"])
def test_bad_weights_are_refused_with_their_line(write, refusal, weight):
    assert f"Line 3 of predictions.csv has “{weight}”" in refusal(
        write(f"true,pred,sample_weight\na,a,1\nb,b,{weight}\n")
    )


def test_a_prediction_named_after_a_column_settles_the_truth():
    analysis = analysed(columns_of("fake=truth,private=other,predicted_fake=predicted"))
    assert (analysis.dataset.loaded.roles.truth.title, analysis.notices) == ("fake", [])


def test_a_confidence_alone_is_never_thresholded(write, refusal):
    assert "without the predicted class" in refusal(write(csv_text(columns_of("y_true=truth,confidence=confidence"))))


def test_names_are_preferred_to_their_codes():
    names = np.array(["cat", "dog"])
    columns = {"true_id": TRUTH, "true_name": names[TRUTH], "pred_id": PREDICTED, "pred_name": names[PREDICTED]}
    assert analysed(columns).predictions.classes == ("cat", "dog")


def test_json_with_a_list_for_each_model_in_an_object(write, report):
    found = report(write('{"n": 3, "y_true": [0, 1, 1], "predictions": {"svm": [0, 1, 0], "bert": [0, 1, 1]}}'))
    assert [model["accuracy"] for model in found.document["models"]] == [2 / 3, 1]


def test_ranked_guesses_are_one_model():
    names = np.array(["cat", "dog"])
    analysis = analysed({"target": names[TRUTH], "pred1": names[PREDICTED], "pred2": names[1 - PREDICTED]})
    assert [result.name for result in analysis.results] == ["pred1"]


def test_a_file_of_binary_mistakes_is_not_one_hot():
    analysis = analysed({"target_x": TRUTH, "pred_x": 1 - TRUTH})
    assert (analysis.predictions.classes, analysis.result.report.overall["accuracy"]) == (("0", "1"), 0)


def test_predictions_tell_the_class_of_scores_that_name_none(write, report):
    columns = columns_of("y=truth,p_approve=probability,p_reject=complement,pred=predicted")
    assert report(write(csv_text(columns))).scores["roc_auc"] == pytest.approx(roc_auc_score(TRUTH, PROBABILITY))


def test_tasks_with_two_classes_among_others_are_not_multilabel():
    columns = columns_of("hat_gt=truth,hat_pred=predicted,belt_gt=feature,belt_pred=other")
    columns |= {"colour_gt": np.arange(80) % 5, "colour_pred": np.arange(80) % 4}
    with pytest.raises(Question, match="Which column"):
        analysed(columns)
    assert [result.name for result in analysed(columns, true="colour_gt").results] == ["colour_pred"]


@pytest.mark.parametrize(
    "line",
    [
        "Predicted: {1} | Actual: {0} | File: C:/x.jpg",
        "label: {0}, predicted label: {1}",
        "pred={1} true={0}",
        "the classifier came back with: {1}, the real answer is: {0}",
        "pred: {1} true: {0}",
        "预测：{1}，真实：{0}",
    ],
)
def test_a_log_that_names_each_value(write, report, line):
    found = report(write("\n".join(line.format(*pair) for pair in ["aa", "ba", "bb", "bb"]) + "\n"))
    assert (found.cells, found.notices) == ({("a", "a"): 1, ("b", "a"): 1, ("b", "b"): 2}, {})


def test_captions_under_a_header_are_only_text(write, report):
    text = "key,reply,true,pred\nLabel: a,Prediction: a,a,a\nLabel: b,Prediction: a,b,a\nLabel: b,Prediction: b,b,b\n"
    assert report(write(text)).cells == {("a", "a"): 1, ("b", "a"): 1, ("b", "b"): 1}


def test_an_unnamed_index_leaves_the_name_1_to_the_column_that_has_it(write, report):
    path = write(",0,1\n0,a,a\n1,b,a\n2,b,b\n")
    assert report(path, "--true", "0", "--pred", "1").cells == {("a", "a"): 1, ("b", "a"): 1, ("b", "b"): 1}


def test_a_score_is_for_the_class_that_its_header_names_in_another_form():
    analysis = analysed({"status": np.array(["Stayed", "Churned"])[TRUTH], "churn_probability": PROBABILITY})
    assert analysis.result.report.overall["accuracy"] == np.mean(TRUTH == PREDICTED)


def test_an_unnamed_truth_beside_scores_and_another_two_class_column():
    analysis = analysed({"owner": ["rent", "own"] * 40, **columns_of("paid=truth,score=probability")})
    assert analysis.columns.truth == "paid"


@pytest.mark.parametrize(("true", "pred"), [("{}_true", "{}_pred"), ("true_{}", "prob_{}"), ("{}", "{}_pred")])
def test_no_label_is_lost_for_being_named_like_a_role(true, pred):
    labels, random = ["art", "P1", "law", "target", "result"], np.random.default_rng(1)
    columns = {true.format(label): random.integers(0, 2, 40) for label in labels}
    columns |= {pred.format(label): random.random(40).round(2 if "prob" in pred else 0) for label in labels}
    assert list(analysed(columns).predictions.classes) == labels


@pytest.mark.parametrize("last", ["1,0,x,1,0,1", "1,0,1,1,0,x"])
def test_a_stray_cell_among_indicators_is_named_and_loses_no_label(write, refusal, last):
    rows = ["true_art,true_law,true_war,pred_art,pred_law,pred_war", *["1,1,0,1,0,0", "0,1,1,0,1,1"] * 12, last, ""]
    assert "Line 26 of predictions.csv has “x”" in refusal(write("\n".join(rows)))


def test_a_column_of_outcomes_beside_each_label_leaves_it_multilabel():
    columns = columns_of("art_true=truth,art_pred=predicted,law_true=feature,law_pred=other")
    assert analysed(columns | {"art_outcome": ["TP", "FP", "FN", "TN"] * 20}).predictions.classes == ("art", "law")


def test_a_lone_flag_beside_the_truth_is_not_silently_a_prediction():
    assert "“smoker” is taken as" in analysed(columns_of("id=id,actual=truth,smoker=other")).notices[0].text
