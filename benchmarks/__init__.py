"""Accuracy and speed measurements; run each as `python -m benchmarks.NAME`."""
