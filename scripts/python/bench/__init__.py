"""Benchmarks. Each prints hnarchive's figures beside a baseline's from the same run."""
