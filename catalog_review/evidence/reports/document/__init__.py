"""What leaves the building: the report and the statement for visitors."""
