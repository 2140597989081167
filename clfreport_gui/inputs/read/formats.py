"""The one list of formats, for the readers, the file dialogs and the desktop's file associations."""

import re
from dataclasses import dataclass

from clfreport_gui.messages import UserError, mark, tr

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".gif", ".webp", ".tif", ".tiff", ".ppm", ".pgm")
_PICKLE_SUFFIXES = (".pkl", ".pickle", ".joblib", ".pt", ".pth")


@dataclass(frozen=True)
class Format:
    key: str
    title: str
    suffixes: tuple[str, ...]
    mime_types: tuple[str, ...] = ()
    signatures: tuple[bytes, ...] = ()  # how its files start, which counts for more than their names


FORMATS = (
    Format(
        "text",
        mark("Text"),
        (".csv", ".tsv", ".txt", ".tab", ".dat", ".conll", ".log", ".out", ".gz", ".zip"),
        ("text/csv", "text/tab-separated-values"),
    ),
    Format(
        "workbook",
        mark("Workbooks"),
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
        (
            "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            "application/vnd.ms-excel",
            "application/vnd.oasis.opendocument.spreadsheet",
        ),
        (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    ),
    Format("parquet", mark("Parquet"), (".parquet", ".pq"), ("application/vnd.apache.parquet",), (b"PAR1",)),
    Format("feather", mark("Feather"), (".feather", ".arrow"), (), (b"ARROW1", b"\xff\xff\xff\xff")),
    Format("json", mark("JSON"), (".json", ".jsonl", ".ndjson"), ("application/json",)),
    Format("numpy", mark("NumPy arrays"), (".npy", ".npz"), (), (b"\x93NUMPY",)),
)
ANALYSIS = Format("analysis", mark("Saved analyses"), (".clfreport",), ("application/x-clfreport",))


def patterns(*formats: Format) -> str:
    return " ".join(f"*{suffix}" for item in formats or (*FORMATS, ANALYSIS) for suffix in item.suffixes)


def format_of(name: str, start: bytes) -> str:
    file, name = name, name.lower().removesuffix(".gz").removesuffix(".zip")
    if name.endswith(_PICKLE_SUFFIXES) or re.match(rb"\x80[\x02-\x05]", start):
        raise UserError(
            tr(
                "{file} is a pickle, and opening one can run code. Save the labels as CSV or with numpy.save.",
                file=file,
            )
        )
    if name.endswith(ANALYSIS.suffixes):
        raise UserError(tr("{file} is a saved analysis, and not data. Open it on its own.", file=file))
    if start.startswith(b"PK") and (name.endswith(".npz") or b".npy" in start):
        return "numpy"
    if signed := next((item.key for item in FORMATS if start.startswith(item.signatures)), None):
        return signed
    named = next((item.key for item in FORMATS if name.endswith(item.suffixes)), "text")
    # Programs often write plain text under a workbook's suffix, but never under the others'.
    return "text" if named == "workbook" else named
