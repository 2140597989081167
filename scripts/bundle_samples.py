"""Small files of predictions for the bundle's smoke test, at least one in each format family."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd

ACCURACY = 0.75


def write(folder: Path) -> dict[str, list[Path]]:
    """By the key of their family. All hold the same predictions."""
    table = pd.DataFrame(
        {"y_true": ["猫咪", "猫咪", "小狗", "小狗"] * 5, "y_pred": ["猫咪", "小狗", "小狗", "小狗"] * 5}
    )
    table.to_csv(folder / "gbk.csv", index=False, encoding="gbk")
    (folder / "packed.csv.gz").write_bytes(gzip.compress(table.to_csv(index=False).encode()))
    table.to_excel(folder / "book.xlsx", index=False, engine="xlsxwriter")
    table.to_parquet(folder / "table.parquet")
    table.to_feather(folder / "table.feather")
    table.to_json(folder / "lines.jsonl", orient="records", lines=True)
    np.savez_compressed(folder / "arrays.npz", **{name: table[name].to_numpy(dtype=str) for name in table})
    families = {
        "text": ["gbk.csv", "packed.csv.gz"],
        "workbook": ["book.xlsx"],
        "parquet": ["table.parquet"],
        "feather": ["table.feather"],
        "json": ["lines.jsonl"],
        "numpy": ["arrays.npz"],
    }
    return {family: [folder / name for name in names] for family, names in families.items()}


def write_pair(folder: Path) -> list[Path]:
    """Truth and predictions apart, to be joined on ids in another order."""
    truth, predictions = folder / "truth.csv", folder / "predictions.csv"
    truth.write_text("id,y_true\nw,cat\nx,cat\ny,dog\nz,dog\n")
    predictions.write_text("id,y_pred\nz,dog\ny,dog\nx,dog\nw,cat\n")
    return [truth, predictions]
