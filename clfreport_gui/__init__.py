"""Classification Report: see, understand and export the report for a classifier's predictions.

The names in `__all__` are the Python interface. Everything else in the package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clfreport_gui.api.evaluation import NoticeWarning, evaluate
    from clfreport_gui.api.report import Report
    from clfreport_gui.api.textbook import classification_report
    from clfreport_gui.messages import Question, UserError

__all__ = ["NoticeWarning", "Question", "Report", "UserError", "classification_report", "evaluate"]
__version__ = "0.2.0"

APP_NAME = "Classification Report"
_HOMES = {
    "NoticeWarning": "api.evaluation",
    "Question": "messages",
    "Report": "api.report",
    "UserError": "messages",
    "classification_report": "api.textbook",
    "evaluate": "api.evaluation",
}


def __getattr__(name: str) -> Any:
    """Each is imported when first used, so that the programs start without them."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
