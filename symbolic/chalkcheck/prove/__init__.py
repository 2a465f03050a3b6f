"""Proof search. Nothing here is trusted: tactics propose, and the kernel accepts."""
