"""Notions that the kernel lacks, such as a named law or a gradient, each defined by terms that it has.

Until it is unfolded, a notion is a symbol of `terms.opaque`. So a step is shown as the author wrote it.
"""
