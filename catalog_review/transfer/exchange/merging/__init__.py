"""What a new version of a file means for what is already here. Plain functions, no database."""
