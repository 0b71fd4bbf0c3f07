"""`context`: the source that a task starts from, within a budget."""
