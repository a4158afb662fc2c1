"""Units, their fields and every revision of them."""
