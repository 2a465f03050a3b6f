"""The stress harness: Hypothesis chooses points, and mpmath evaluates there.

It shares no arithmetic with the kernel, so each checks the other. It certifies nothing.
"""
