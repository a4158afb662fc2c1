"""Rules that point at wording which may be biased. The SVMs weigh what they find."""
