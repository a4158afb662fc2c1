"""Training, evaluation, and the model that adapts to an archive."""
