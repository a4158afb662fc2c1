"""What every layer uses: accounts, jobs, stored files, charts, text and file formats."""
