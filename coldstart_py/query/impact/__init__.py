"""`impact`: what a change may break, and which tests to run."""
