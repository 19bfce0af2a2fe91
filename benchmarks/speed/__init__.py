"""summkit beside what a user would pick instead. Run `python -m benchmarks.speed --help`."""
