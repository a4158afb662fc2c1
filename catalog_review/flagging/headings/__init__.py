"""Subject and name headings, and changing one everywhere."""
