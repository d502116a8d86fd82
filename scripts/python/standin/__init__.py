"""Hacker News's two APIs on loopback, for the demo, the tests and the benchmarks."""
