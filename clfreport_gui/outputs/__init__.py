"""Results as tables, text, files and figures."""
