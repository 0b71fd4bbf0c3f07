"""`overview`: one screen about a repository, for a newcomer."""
