"""Documents for outside readers: the report and the statement for visitors."""
