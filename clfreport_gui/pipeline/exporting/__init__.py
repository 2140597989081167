"""An analysis as tables, figures and files."""
