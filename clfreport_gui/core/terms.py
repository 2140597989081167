"""Each field's own words for the same numbers, and those that it looks at first."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from clfreport_gui.core.metrics import STANDARD
from clfreport_gui.messages import mark, tr


@dataclass(frozen=True, eq=False)
class Terms:
    key: str
    columns: tuple[str, ...] = STANDARD
    summaries: tuple[str, ...] = ("accuracy", "micro", "macro", "weighted", "samples")
    headline: tuple[str, ...] = ("accuracy", "macro_f1", "weighted_f1")
    of_positive: tuple[str, ...] = ()  # the headline where there is a positive class
    percent: bool = False
    has_truth: bool = True
    words: Mapping[str, str] = field(default_factory=dict)  # in place of the usual ones
    sentences: Mapping[str, str] = field(default_factory=dict)  # by metric: what {part} of its {samples} means

    def say(self, usual: str, /, **values: object) -> str:
        return tr(self.words.get(usual, usual), **values)


USUAL = Terms("ml", of_positive=("recall", "precision", "f1", "roc_auc", "accuracy"))
MEDICINE = Terms(
    "medicine",
    columns=("recall", "specificity", "precision", "npv", "lr_positive", "lr_negative", "support"),
    summaries=("accuracy",),
    headline=("accuracy", "macro_recall"),
    of_positive=("recall", "specificity", "precision", "npv", "roc_auc"),
    percent=True,
    words={
        "Precision": mark("PPV"),
        "Recall": mark("Sensitivity"),
        "Macro precision": mark("Mean PPV"),
        "Macro recall": mark("Mean sensitivity"),
        "Support": mark("Cases"),
        "Precision and recall": mark("PPV and sensitivity"),
        "False positive rate": mark("1 − specificity"),
        "Threshold": mark("Cut-off"),
        "Threshold {threshold}": mark("Cut-off {threshold}"),
        "Against the threshold": mark("Against the cut-off"),
        "Model": mark("Test"),
        "Models": mark("Tests"),
        "Models, with 95% intervals": mark("Tests, with 95% intervals"),
        "True": mark("Reference"),
        "Predicted": mark("Test"),
        "True class": mark("Reference standard"),
        "Predicted class": mark("Test result"),
        "True \\ Predicted": mark("Reference \\ Test result"),
        "really {name}": mark("{name} by the reference"),
        "in the ring: predicted as {name}": mark("in the ring: the test says {name}"),
    },
    sentences={
        "recall": mark("Of the {samples} of {name} by the reference standard, the test found {part}."),
        "specificity": mark("Of the {samples} other than {name} by the reference standard, the test cleared {part}."),
        "precision": mark("Of the {samples} that the test called {name}, the reference standard confirmed {part}."),
        "npv": mark("Of the {samples} that the test did not call {name}, the reference standard agreed on {part}."),
        "accuracy": mark("Of the {samples}, the test agreed with the reference standard on {part}."),
        "cell": mark("Of the {samples} of {true} by the reference standard, the test called {part} {predicted}."),
    },
)
MAPPING = Terms(
    "mapping",
    columns=("precision", "recall", "support"),
    summaries=("accuracy", "kappa"),
    headline=("accuracy", "kappa"),
    percent=True,
    words={
        "Precision": mark("User's accuracy"),
        "Recall": mark("Producer's accuracy"),
        "Macro precision": mark("Mean user's accuracy"),
        "Macro recall": mark("Mean producer's accuracy"),
        "Accuracy": mark("Overall accuracy"),
        "accuracy": mark("overall accuracy"),
        "Support": mark("Samples"),
        "Classification report": mark("Accuracy assessment"),
        "Confusion matrix": mark("Error matrix"),
        "Model": mark("Map"),
        "True": mark("Reference"),
        "Predicted": mark("Map"),
        "True class": mark("Reference class"),
        "Predicted class": mark("Map class"),
        "True \\ Predicted": mark("Reference \\ Map"),
        "really {name}": mark("{name} by the reference"),
        "in the ring: predicted as {name}": mark("in the ring: mapped as {name}"),
    },
    sentences={
        "precision": mark("Of the {samples} mapped as {name}, the reference confirms {part}. The rest is commission."),
        "recall": mark("Of the {samples} of {name} by the reference, the map shows {part}. The rest is omission."),
        "accuracy": mark("Of the {samples}, the map agrees with the reference on {part}."),
        "cell": mark("Of the {samples} of {true} by the reference, the map shows {part} as {predicted}."),
    },
)
AGREEMENT = Terms(
    "agreement",
    columns=("f1", "support"),
    summaries=("accuracy", "kappa"),
    headline=("kappa", "accuracy"),
    has_truth=False,
    words={
        "F1": mark("Specific agreement"),
        "Accuracy": mark("Observed agreement"),
        "accuracy": mark("observed agreement"),
        "Support": mark("By rater 1"),
        "Classification report": mark("Agreement"),
        "Confusion matrix": mark("Table of ratings"),
        "Confusions": mark("Disagreements"),
        "Mistakes only": mark("Disagreements only"),
        "True": mark("Rater 1"),
        "Predicted": mark("Rater 2"),
        "True class": mark("Rater 1"),
        "Predicted class": mark("Rater 2"),
        "True \\ Predicted": mark("Rater 1 \\ Rater 2"),
        "Right": mark("Agree"),
        "Wrong": mark("Differ"),
        "right / all": mark("agreed / all"),
        "Share of true class": mark("Share of row"),
        "Share of predicted class": mark("Share of column"),
        "Counts and share of true class": mark("Counts and share of row"),
        "Of true class": mark("Of row"),
        "Of all mistakes": mark("Of all disagreements"),
        "Σ true share × predicted share": mark("Σ rater 1's share × rater 2's share"),
        "(accuracy − chance) / (1 − chance)": mark("(agreement − chance) / (1 − chance)"),
        "Truth: “{truth}”. Predictions: {models}.": mark("Raters: “{truth}” and {models}."),
        "{rows}: true {true}, predicted {predicted}": mark("{rows}: {true} by rater 1, {predicted} by rater 2"),
        "True {true}, predicted {predicted}: {amount}": mark("{true} by rater 1, {predicted} by rater 2: {amount}"),
        "{true} of the true class, {predicted} of the predicted class, {all} of all.": mark(
            "{true} of the row, {predicted} of the column, {all} of all."
        ),
    },
    sentences={
        "f1": mark("The raters both chose {name} for {samples}. Only rater 1 did for {fn}, and only rater 2 for {fp}."),
        "support": mark("Of the {samples}, rater 1 chose {name} for {part}."),
        "accuracy": mark("Of the {samples}, the raters agreed on {part}."),
        "cell": mark("Of the {samples} that rater 1 called {true}, rater 2 called {part} {predicted}."),
    },
)
TERMS = {terms.key: terms for terms in (USUAL, MEDICINE, MAPPING, AGREEMENT)}
