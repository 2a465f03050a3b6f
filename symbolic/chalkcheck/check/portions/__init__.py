"""Reading notes again after an edit: only the sections that it can bear on.

`walk` keeps what each section gave, with all that it looked up in the others. `fingerprints` tells whether
those things are as they were, and `packing` turns what is kept into bytes.
"""
