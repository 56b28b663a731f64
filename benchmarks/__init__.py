"""Speed, memory and quality, measured beside other tools: `python -m benchmarks --help`."""
