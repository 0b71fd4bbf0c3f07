"""Questions put to an open index. Answers are plain records."""
