"""The figures that a list of latencies is given as."""

from statistics import median, quantiles


def spread(name, seconds):
    """The median and the 99th percentile, in milliseconds."""
    p99 = quantiles(seconds, n=100)[-1]
    return {f"{name}P50": 1000 * median(seconds), f"{name}P99": 1000 * p99}
