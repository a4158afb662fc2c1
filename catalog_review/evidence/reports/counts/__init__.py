"""What is counted in each unit, and how it is summed up the hierarchy."""
