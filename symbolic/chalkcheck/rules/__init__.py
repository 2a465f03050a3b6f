"""The rules that find slips, one file each.

Those of `form/` look at how a formula is written, and need no solver. Those of `reasoning/` try edits of a
step that was not proved. `acceptance` alone decides whether what a rule finds becomes an alarm.
"""
