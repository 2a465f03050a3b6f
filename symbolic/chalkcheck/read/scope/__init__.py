"""The last two stages of the reader: from clauses to what is in force, and from that to steps.

`walk` follows the sections, theorems and proofs, and `sentences` the clauses within them. `hypotheses` puts
facts in force in a `context`, and `links` makes steps. All that is said goes into a `ledger`, from which
`relevance` picks what each step may use, and `drafting` puts the step together.
"""
