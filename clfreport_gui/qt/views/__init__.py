"""The panes of the window. Each is given what it shows."""
