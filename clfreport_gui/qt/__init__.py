"""The window. Widgets send commands to the `Session`, and redraw when it signals; views never call each other."""
