import pytest

CELLS = {("no", "no"): 50, ("no", "yes"): 3, ("yes", "no"): 20, ("yes", "yes"): 27}
EPOCHS = "".join(f"Epoch {epoch}/90 [===] - loss: 0.{epoch}\n" for epoch in range(90))


@pytest.mark.parametrize(
    ("text", "axes_are_named"),
    [
        (",no,yes\nno,50,3\nyes,20,27\n", False),
        ("no,yes,Total\n50,3,53\n20,27,47\n70,30,100\n", False),
        ("no,yes\n50,3\n20,27\n", False),
        ("Count of id,Column Labels,,\nRow Labels,no,yes,Total\nno,50,3,53\nyes,20,27,47\nTotal,70,30,100\n", False),
        ("true \\ predicted,yes,no\nno,3,50\nyes,27,20\n", True),
        ("predicted \\ true,no,yes\nno,50,20\nyes,3,27\n", True),
        ("label_prediction,no,yes\nyes,20,27\nno,50,3\n", True),
        (",true no,true yes,class precision\npred. no,50,20,71%\npred. yes,3,27,90%\nclass recall,94%,57%,\n", True),
        (",,Actual,\n,,no,yes\nPredicted,no,50,20\n,yes,3,27\n", True),
        ("          Reference\nPrediction no yes\n       no  50  20\n       yes  3  27\n", True),
        ("Predicted  no  yes  All\nActual\nno  50  3  53\nyes  20  27  47\nAll  70  30  100\n", True),
        (",no,yes,总数\nno,50,3,53\nyes,20,27,47\n总数,70,30,100\n", False),
        (",no,yes,Somme\nno,50,3,53\nyes,20,27,47\nSomme,70,30,100\n", False),
        (",no,yes,制图精度\nno,50,3,94\nyes,20,27,57\n用户精度,71,90,\n", True),
        (",no,yes,Hit ratio\nno,50,3,94.3\nyes,20,27,57.4\n", False),
        (",no,yes,Accuracy (%)\nno,50,3,94\nyes,20,27,57\n", False),
        ('{"labels": ["no", "yes"], "confusion_matrix": [[50, 3], [20, 27]]}', False),
        ('{"classes": ["no", "yes"], "data": [[50, 3], [20, 27]]}', False),
        ('{"no": {"no": 50, "yes": 3}, "yes": {"no": 20, "yes": 27}}', False),
        ("Test \\ Gold standard,no,yes\nno,50,20\nyes,3,27\n", True),
        (",Histology,\nCytology,no,yes\nno,50,20\nyes,3,27\n", True),
        (",Culture no,Culture yes\nSmear no,50,20\nSmear yes,3,27\n", True),
        ("分类结果\\参考数据,no,yes\nno,50,20\nyes,3,27\n", True),
        (",no,yes,Precision\nno,50,20,0.714\nyes,3,27,0.9\n", True),
        ("#Reference labels (rows):no,yes\n#Produced labels (columns):no,yes\n50,3\n20,27\n", True),
        ("Predicted -->  no  yes\n-----\nActual no | 50  3\nActual yes | 20  27\n", True),
        ('"no" "yes"\n"no" 50 3\n"yes" 20 27\n', False),
        ("no,yes,\n50,3,\n20,27,\n", False),
        (",no,yes\nno,50,3\nyes,20,27\n,,\nPer cent,,\n,no,yes\nno,94,6\nyes,43,57\n", False),
        (f"{EPOCHS}Confusion matrix (rows: predicted)\n    no yes\nno 50 20\nyes 3 27\n{EPOCHS}", True),
        (f"{EPOCHS}Confusion Matrix\n\n    Reference\nPrediction no yes\n-----\nno 50 20\nyes 3 27\n", True),
        ("Confusion matrix\n    yes no\nno 3 50\nyes 27 20\n", False),
        ("Confusion matrix\n    no yes All\nno 50 3 53\nyes 20 27 47\n", False),
        (
            f"{EPOCHS}=== Confusion Matrix ===\n\n  a  b   <-- classified as\n 50  3 |  a = no\n 20 27 |  b = yes\n",
            True,
        ),
    ],
)
def test_matrices_as_people_and_tools_lay_them_out(write, report, text, axes_are_named):
    found = report(write(text))
    assert found.cells == CELLS
    assert list(found.notices) == ([] if axes_are_named else ["matrix"])


@pytest.mark.parametrize(
    "text",
    [
        "50\t3\n20\t27\n",
        "Confusion matrix:\n[[50  3]\n [20 27]]\n",
        "0,1\n50,3\n20,27\n",
        f"{EPOCHS}混淆矩阵：\n[[50\n 3]\n [20\n 27]]\n\n precision recall f1-score support\n0 0.71 0.94 0.81 53\n",
        f"{EPOCHS}confusion_matrix = array([[50., 3.], [20., 27.]])\r\n",
    ],
)
def test_bare_matrices(write, report, text):
    assert report(write(text), "--swap").cells == {("0", "0"): 50, ("1", "0"): 3, ("0", "1"): 20, ("1", "1"): 27}


def test_only_role_words_are_taken_off_the_names(write, report):
    text = ",Pred Low Risk,Pred High Risk\nActual Low Risk,5,1\nActual High Risk,2,7\n"
    assert report(write(text)).labels == ["High Risk", "Low Risk"]


def test_a_matrix_of_shares_or_with_a_stray_cell_is_refused(write, refusal):
    assert "shares" in refusal(write(",a,b\na,0.8,0.2\nb,0.1,0.9\n"))
    assert "“1.240”" in refusal(write(";a;b\na;1.240;2\nb;1;9\n"))
    assert "totals on line 4" in refusal(write(",a,b,Total\na,8,5,10\nb,1,9,10\nTotal,9,11,20\n"))
    assert "“n/a”" in refusal(write('{"classes": ["a", "b"], "data": [[8, "n/a"], [1, 9]]}'))
    assert "Line 3" in refusal(write(",a,b\na,8,2\nb,l,9\n"))


def test_our_own_export_reads_back(write, cli, report, tmp_path):
    source = write("true,pred\n=1+1,=1+1\n-1,猫\n猫,\n猫,猫\nTotal,Total\nTotal,-1\n")
    assert cli(source, "--export", "matrix", "-o", tmp_path / "matrix.csv").status == 0
    assert report(tmp_path / "matrix.csv").cells == report(source).cells


def test_names_that_were_cut_short_to_fit_the_columns(write, report):
    found = report(write("Confusion matrix\n         positivnegativ\npositive  50  3\nnegative  20 27\n"))
    assert (found.cells["positive", "negative"], found.cells["negative", "positive"]) == (3, 20)


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("Confusion matrix\n[[9 1]\n [1 9]]\nConfusion matrix\n[[50 3]\n [20 27]]\n", "line 2"),
        ('{"train": {"cm": [[9, 1], [1, 9]]}, "test": {"cm": [[50, 3], [20, 27]]}}', "train.cm"),
    ],
)
def test_several_matrices_are_sheets(write, report, text, other):
    found = report(write(text))
    assert (found.rows, "sheet" in found.notices) == (100, True)
    assert report(write(text), "--sheet", other).rows == 20


@pytest.mark.parametrize("comma", [",", " "])
def test_stacked_matrices_are_sheets_to_choose_from(write, refusal, report, comma):
    path = write("SVM,,\n,no,yes\nno,50,3\nyes,20,27\n\nForest,,\n,no,yes\nno,51,2\nyes,10,37\n".replace(",", comma))
    assert "Forest · A confusion matrix: --sheet 'line 8'" in refusal(path)
    assert (report(path, "--sheet", "1").cells, report(path, "--sheet", "line 8").accuracy) == (CELLS, 0.88)


@pytest.mark.parametrize(
    "text",
    [
        "TP,FP,FN,TN\n40,20,5,35\n",
        "TN: 35\nFP: 20\nFN: 5\nTP: 40\n",
        '{"tp": 40, "tn": 35, "fp": 20, "fn": 5, "auc": 0.8}',
        "True positives,40\nFalse positives,20\nFalse negatives,5\nTrue negatives,35\n",
        ",Disease present,Disease absent\nTest positive,40,20\nTest negative,5,35\n",
        ",Test +,Test -\nDisease,40,5\nNo disease,20,35\n",
    ],
)
def test_two_by_two_tables(write, report, text):
    found = report(write(text))
    assert ([found.by_label["positive"][key] for key in ("tp", "fp", "fn", "tn")], found.notices) == (
        [40, 20, 5, 35],
        {},
    )


def test_abstentions_and_classes_with_no_samples(write, report):
    path = write("true \\ predicted,a,b,c,Not classified\na,8,2,0,1\nb,1,9,0,0\nc,0,0,0,0\n")
    assert (report(path).labels, report(path).cells["a", None]) == (["a", "b"], 1)
    assert "“c”" in report(path).notices["empty-class"]
    assert report(path, "--labels", "a,b,c").labels == ["a", "b", "c"]


def test_the_shape_can_be_overruled(write, report, refusal):
    assert [report(write("1,0\n1,1\n"), "--shape", shape).rows for shape in ("rows", "matrix")] == [2, 3]
    assert report(write("[[1 0]\n [1 1]]")).rows == 3
    assert "holds no matrix" in refusal(write("true,pred\na,b\n"), "--shape", "matrix")


def test_samples_come_before_a_matrix_that_is_mentioned_or_stored_with_them(write, report):
    quiz = 'question,answer_true,answer_pred\n"Confusion matrix:\n[[5, 1], [2, 7]]\nRecall?",a,a\nWhy?,b,a\n'
    assert report(write(quiz)).cells == {("a", "a"): 1, ("b", "a"): 1}
    stored = '{"confusion_matrix": [[1, 1], [0, 1]], "y_true": ["a", "a", "b"], "y_pred": ["a", "b", "b"]}'
    assert report(write(stored)).labels == ["a", "b"]
    records = '{"metrics": {"cm": [[5, 1], [0, 9]]}, "rows": [{"true": "a", "pred": "a"}, {"true": "b", "pred": "a"}]}'
    assert report(write(records)).cells == {("a", "a"): 1, ("b", "a"): 1}


def test_the_matrices_of_multilabel_data_are_not_taken_for_one(write, refusal):
    text = "Confusion matrix\n[[[5 1]\n  [2 3]]\n\n [[4 0]\n  [1 6]]\n\n [[7 1]\n  [1 2]]]\n"
    assert "for each label" in refusal(write(text))
