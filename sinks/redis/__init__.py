"""What is kept in Redis: boards and their events, profiles, shelves, budgets and tasks."""
