import pytest

CELLS = {("no", "no"): 50, ("no", "yes"): 3, ("yes", "no"): 20, ("yes", "yes"): 27}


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
        (",no,yes,制图精度\nno,50,3,94\nyes,20,27,57\n用户精度,71,90,\n", False),
        (",no,yes,Hit ratio\nno,50,3,94.3\nyes,20,27,57.4\n", False),
        (",no,yes,Accuracy (%)\nno,50,3,94\nyes,20,27,57\n", False),
        ('{"labels": ["no", "yes"], "confusion_matrix": [[50, 3], [20, 27]]}', False),
    ],
)
def test_matrices_as_people_and_tools_lay_them_out(write, report, text, axes_are_named):
    found = report(write(text))
    assert found.cells == CELLS
    assert list(found.notices) == ([] if axes_are_named else ["matrix"])


@pytest.mark.parametrize("text", ["50\t3\n20\t27\n", "Confusion matrix:\n[[50  3]\n [20 27]]\n", "0,1\n50,3\n20,27\n"])
def test_bare_matrices(write, report, text):
    assert report(write(text), "--swap").cells == {("0", "0"): 50, ("1", "0"): 3, ("0", "1"): 20, ("1", "1"): 27}


def test_only_role_words_are_taken_off_the_names(write, report):
    text = ",Pred Low Risk,Pred High Risk\nActual Low Risk,5,1\nActual High Risk,2,7\n"
    assert report(write(text)).labels == ["High Risk", "Low Risk"]


def test_a_matrix_of_shares_or_with_a_stray_cell_is_refused(write, refusal):
    assert "shares" in refusal(write(",a,b\na,0.8,0.2\nb,0.1,0.9\n"))
    assert "“1.240”" in refusal(write(";a;b\na;1.240;2\nb;1;9\n"))
    assert "totals on line 4" in refusal(write(",a,b,Total\na,8,5,10\nb,1,9,10\nTotal,9,11,20\n"))
    assert "Line 3" in refusal(write(",a,b\na,8,2\nb,l,9\n"))


def test_our_own_export_reads_back(write, cli, report, tmp_path):
    source = write("true,pred\n=1+1,=1+1\n-1,猫\n猫,\n猫,猫\nTotal,Total\nTotal,-1\n")
    assert cli(source, "--export", "matrix", "-o", tmp_path / "matrix.csv").status == 0
    assert report(tmp_path / "matrix.csv").cells == report(source).cells
