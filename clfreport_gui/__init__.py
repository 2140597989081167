"""Classification Report: see, understand and export the report for a file of predictions."""

__version__ = "0.1.0"
APP_NAME = "Classification Report"
