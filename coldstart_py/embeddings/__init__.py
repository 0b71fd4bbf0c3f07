"""Text as vectors, from a static table or from a full model."""
