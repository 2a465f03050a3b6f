"""The lock: a snapshot of the mathematics, in which proofs excuse harmless changes.

The snapshot is of text. `tokens` takes the layout out of a formula and `pieces` cuts it into links, with no
help from the reader, so an unread formula is guarded too and a later release sees the same changes.
`matching` finds what became of each locked piece, and `comparison` decides which changes are harmless.
"""
