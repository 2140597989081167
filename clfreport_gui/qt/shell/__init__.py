"""The application, its window and menus, and the state and tasks that they share."""
