#!/usr/bin/env python3
"""The same as the `catalog-review` command."""

from catalog_review.cli import main

if __name__ == "__main__":
    main()
