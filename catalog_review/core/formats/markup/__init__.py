"""XML as a stream of small trees that remember where in the file they came from."""
