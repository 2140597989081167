import json
import os
from pathlib import Path
from types import SimpleNamespace

import matplotlib
import pytest
from hypothesis import HealthCheck, settings

from clfreport_gui.cli import main
from clfreport_gui.messages import set_language

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if os.name == "nt":  # where Qt has no fonts offscreen
    os.environ["QT_QPA_FONTDIR"] = str(Path(matplotlib.get_data_path(), "fonts", "ttf"))
os.environ["LANGUAGE"] = "en"
os.environ["MPLBACKEND"] = "agg"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english():
    yield
    set_language("en")


@pytest.fixture
def write(tmp_path):
    def write(content, name="predictions.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def cli(capsysbinary):
    def cli(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        out, err = capsysbinary.readouterr()
        return SimpleNamespace(status=status, out=out.decode(errors="replace"), err=err.decode())

    return cli


@pytest.fixture
def report(cli):
    """The JSON report's first model, with its confusion counts as a dict and the notices by kind."""

    def report(*words):
        run = cli(*words, "--format", "json")
        assert run.status == 0, run.err
        document = json.loads(run.out)
        model = document["models"][0]
        return SimpleNamespace(
            **model,
            document=document,
            labels=[entry["label"] for entry in model["classes"]],
            by_label={entry["label"]: entry for entry in model["classes"]},
            cells={(cell["true"], cell["predicted"]): cell["count"] for cell in model.get("confusion", [])},
            notices={notice["kind"]: notice["text"] for notice in document["notices"]},
        )

    return report


@pytest.fixture
def refusal(cli):
    def refusal(*words):
        run = cli(*words)
        assert (run.status, run.out) == (1, "")
        return run.err

    return refusal
