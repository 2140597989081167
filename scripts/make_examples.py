"""Writes the bundled examples. The larger ones are simulated, with a fixed seed."""

from environment import ROOT, rerun_inside

if __name__ == "__main__":
    rerun_inside()

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw, ImageFilter

FOLDER = ROOT / "clfreport_gui" / "assets" / "examples"


def repeated(columns: list[str], *cells: tuple[str, str, int]) -> pd.DataFrame:
    rows = [(true, predicted) for true, predicted, count in cells for _ in range(count)]
    return pd.DataFrame([(number, *row) for number, row in enumerate(rows, 1)], columns=columns)


def land_cover(random: np.random.Generator) -> pd.DataFrame:
    """Classes are points in a feature space, so that near ones are confused, and one region is harder."""
    centres = {
        "crop": (0, 0, 0),
        "forest": (4.4, 1.4, 0),
        "grass": (1.5, 1.5, 0),
        "urban": (-2.4, -2.6, 1),
        "water": (0.5, 1, 6),
        "wetland": (1.8, 1.8, 2.8),
    }
    names, points, shares = (
        np.array(list(centres)),
        np.array(list(centres.values())),
        [0.22, 0.25, 0.17, 0.14, 0.14, 0.08],
    )
    truth = random.choice(len(names), 600, p=shares)
    region = random.choice(["coast", "delta", "highlands", "plain"], len(truth))
    seen = points[truth] + random.normal(size=(len(truth), 3)) * np.where(region == "delta", 1.35, 0.9)[:, None]
    odds = np.exp(-((seen[:, None] - points) ** 2).sum(axis=2) / 2) * shares
    probabilities = odds / odds.sum(axis=1, keepdims=True)
    columns = {"plot": [f"P{number:03}" for number in range(1, len(truth) + 1)], "region": region}
    columns |= {"actual": names[truth], "predicted": names[probabilities.argmax(axis=1)]}
    return pd.DataFrame(
        columns | {f"prob_{name}": probabilities[:, place].round(4) for place, name in enumerate(names)}
    )


def spam_filters(random: np.random.Generator) -> pd.DataFrame:
    is_spam, shared = random.random(800) < 0.3, random.normal(size=800)
    columns = {"message": np.arange(1, 801), "label": np.where(is_spam, "spam", "ham")}
    for model, gap in {"bayes": 1.9, "svm": 2.05, "bert": 2.9}.items():
        evidence = gap * (is_spam - 0.5) + 0.8 * shared + 0.6 * random.normal(size=800)
        probability = (1 / (1 + np.exp(-gap * evidence) * 0.7 / 0.3)).round(4)
        columns |= {f"pred_{model}": np.where(probability >= 0.5, "spam", "ham"), f"prob_{model}": probability}
    return pd.DataFrame(columns)


def cross_validation() -> pd.DataFrame:
    """scikit-learn's own repeated cross-validation, on a simulated table of 150 samples."""
    from sklearn import datasets, ensemble, linear_model, model_selection, tree

    features, codes = datasets.make_classification(150, 10, n_informative=6, n_classes=3, class_sep=1.5, random_state=3)
    truth = np.array(["mild", "moderate", "severe"])[codes]
    models = {
        "tree": tree.DecisionTreeClassifier(random_state=0),
        "logistic": linear_model.LogisticRegression(),
        "forest": ensemble.RandomForestClassifier(random_state=0),
    }
    splits = list(
        model_selection.RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0).split(features, truth)
    )
    runs = []
    for name, model in models.items():
        for place, (train, test) in enumerate(splits):
            model.fit(features[train], truth[train])
            columns = {"model": name, "repeat": place // 5 + 1, "fold": place % 5 + 1, "id": test + 1}
            columns |= {"y_true": truth[test], "y_pred": model.predict(features[test])}
            scores = zip(model.classes_, model.predict_proba(features[test]).T.round(4), strict=True)
            runs.append(pd.DataFrame(columns | {f"prob_{label}": values for label, values in scores}))
    return pd.concat(runs)


def entities(random: np.random.Generator) -> str:
    """Sentences from templates, with a tagger that misses, mistypes, shortens and invents entities."""
    names = {
        "LOC": ["Lake Geneva", "Nairobi", "New South Wales", "Chengdu"],
        "ORG": ["the Red Cross", "UNESCO", "the World Bank", "Interpol"],
        "DATE": ["last Friday", "March 2021", "noon", "early June"],
    }
    templates = [
        "ORG opened an office in LOC by DATE .",
        "Floods reached LOC , ORG said .",
        "By DATE nobody had left LOC .",
    ]
    lines = []
    for template in random.choice(templates, 120):
        for part in template.split():
            if part not in names:
                lines.append(f"{part} O {'B-ORG' if random.random() < 0.015 else 'O'}")
                continue
            words, slip = random.choice(names[part]).split(), random.choice(4, p=[0.8, 0.07, 0.06, 0.07])
            kind = random.choice(list(names)) if slip == 1 else part
            skipped = len(words) if slip == 2 else int(slip == 3)
            for place, word in enumerate(words):
                guess = "O" if place < skipped else f"{'B' if place == skipped else 'I'}-{kind}"
                lines.append(f"{word} {'I' if place else 'B'}-{part} {guess}")
        lines.append("")
    return "\n".join(lines)


def answers(random: np.random.Generator) -> pd.DataFrame:
    labels = ["negative", "neutral", "positive"]
    forms = {
        "{label}": 0.3,
        "The sentiment is {label}.": 0.3,
        "**{label}**": 0.1,
        "It is not clearly {other}.\nAnswer: {label}": 0.12,
        "This review reads as {label} to me.": 0.1,
        "It could be {label} or {other}.": 0.05,
        "I need more context to tell.": 0.03,
    }
    truth = random.integers(0, 3, 200)
    guesses = np.where(random.random(200) < 0.8, truth, random.integers(0, 3, 200))
    chosen = random.choice(list(forms), 200, p=list(forms.values()))
    texts = [form.format(label=labels[n], other=labels[n - 1]) for form, n in zip(chosen, guesses, strict=True)]
    return pd.DataFrame({"review": np.arange(1, 201), "gold": np.array(labels)[truth], "response": texts})


def shapes(random: np.random.Generator) -> pd.DataFrame:
    """It draws the images too. The more blurred one is, the less sure the scores, and a hexagon then looks round."""
    corners = {"circle": 40, "hexagon": 6, "square": 4, "star": 10, "triangle": 3}
    places, rows = np.array([(0, 0), (0.9, 0), (2.2, 0.6), (1.6, 3), (3.6, 1.4)]), []
    (FOLDER / "shapes").mkdir(exist_ok=True)
    for number in range(80):
        code, blur, image = number % 5, random.uniform(0.2, 1) ** 2, Image.new("RGB", (256, 256), "#f3f0e8")
        name, count = list(corners.items())[code]
        angles = random.uniform(0, 7) + np.arange(count) * 2 * np.pi / count
        radii = random.uniform(70, 105) * np.where((name == "star") & (np.arange(count) % 2 == 1), 0.45, 1)
        points = random.normal(128, 8, 2) + (radii * np.array([np.cos(angles), np.sin(angles)])).T
        ImageDraw.Draw(image).polygon(points.ravel().tolist(), f"hsl({random.integers(360)}, 55%, 45%)")
        path = f"shapes/{number:02}.png"
        image.filter(ImageFilter.GaussianBlur(16 * blur)).resize((64, 64)).quantize(24).save(
            FOLDER / path, optimize=True
        )
        seen = places[code] + random.normal(size=2) * (0.1 + blur) - [0.9 * blur * (name == "hexagon"), 0]
        odds = np.exp(-((seen - places) ** 2).sum(axis=1) / (0.2 + blur))
        rows.append((path, name, list(corners)[odds.argmax()], *(odds / odds.sum()).round(4)))
    return pd.DataFrame(rows, columns=["image", "true", "predicted", *(f"prob_{name}" for name in corners)])


def diagnosis(random: np.random.Generator) -> pd.DataFrame:
    """Two imaging tests and a skewed marker, some of whose values are below the assay's limit."""
    is_ill = random.random(180) < 0.35
    signs = is_ill + random.normal(0, 0.35, len(is_ill))
    results = [
        np.where(signs + random.normal(0, blur, len(signs)) > cut, "+", "-") for blur, cut in ((0.45, 0.4), (0.15, 0.5))
    ]
    marker = np.exp(random.normal(2.8 + 1.3 * is_ill, 0.9)).round(1)
    columns = {"patient": range(1, len(signs) + 1), "biopsy": np.where(is_ill, "malignant", "benign")}
    return pd.DataFrame(
        columns | {"ultrasound": results[0], "MRI": results[1], "CA125": np.where(marker < 5, "<5", marker.astype(str))}
    )


def main() -> None:
    tables = {
        "land-cover": land_cover(np.random.default_rng(4)),
        "spam-filters": spam_filters(np.random.default_rng(2)),
        "cross-validation": cross_validation(),
        "answers": answers(np.random.default_rng(1)),
        "diagnosis": diagnosis(np.random.default_rng(3)),
        "shapes": shapes(np.random.default_rng(5)),
        "dogs": repeated(
            ["picture", "actual", "predicted"],
            ("dog", "dog", 5),
            ("dog", "cat", 7),
            ("cat", "dog", 3),
            ("cat", "cat", 7),
        ),
        "search": repeated(
            ["page", "actual", "predicted"],
            ("relevant", "relevant", 20),
            ("other", "relevant", 10),
            ("relevant", "other", 40),
            ("other", "other", 80),
        ),
        "ten-samples": pd.DataFrame({"y_true": list("0110110011"), "y_pred": list("0100011011")}),
        "three-classes": pd.DataFrame({"y_true": list("01222"), "y_pred": list("00221")}),
        "four-samples": repeated(
            ["样本", "预测", "实际"], ("正例", "正例", 1), ("负例", "负例", 1), ("正例", "负例", 1), ("负例", "正例", 1)
        ),
    }
    (FOLDER / "entities.conll").write_text(entities(np.random.default_rng(0)), "utf-8", newline="\n")
    for name, table in tables.items():
        table.to_csv(FOLDER / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    main()
