"""How much input is accepted. Past these, reading stops at once with a plain refusal."""

from clfreport_gui.messages import UserError, tr

MAX_ROWS = 200_000_000
MAX_CLASSES = 100_000
MAX_GROUPS = 10_000
MAX_MODELS = 1_000
MAX_RUNS = 1_000  # of one model
MAX_RUN_CLASSES = 1_000_000  # runs x classes
MAX_FILES = 20_000  # in a folder
MAX_COLUMNS = 50_000
MAX_LINE_BYTES = 64 << 20
MAX_EXPANDED_BYTES = 8 << 30  # unpacked text, and arrays
MAX_DOCUMENT_BYTES = 1 << 30  # formats that are parsed whole: JSON, printed lists, workbooks
MAX_SHEET_CELLS = 50_000_000


def check_shape(name: str, rows: int = 0, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise UserError(
            tr(
                "{file} has more than {limit} rows. Count the pairs of true and predicted labels "
                "where the data lives (GROUP BY), and open the counts.",
                file=name,
                limit=f"{MAX_ROWS:,}",
            )
        )
    if columns > MAX_COLUMNS:
        raise UserError(
            tr(
                "{file} has more than {limit} columns. Save only the labels and scores.",
                file=name,
                limit=f"{MAX_COLUMNS:,}",
            )
        )


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise UserError(
            tr(
                "{file} holds more than {limit} GB of data, the limit for its format. "
                "Save the labels as plain CSV or Parquet.",
                file=name,
                limit=limit >> 30,
            )
        )


def check_line(name: str, size: int) -> None:
    if size > MAX_LINE_BYTES:
        raise UserError(
            tr(
                "{file} has a line longer than {limit} MB. Save it with one sample a line.",
                file=name,
                limit=MAX_LINE_BYTES >> 20,
            )
        )
