"""Count measures in each unit, sum them up the hierarchy, and index them."""
