"""Speed and memory, as ratios from one run. Run one with python -m benchmarks.NAME."""
