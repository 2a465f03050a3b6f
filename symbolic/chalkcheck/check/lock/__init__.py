"""The lock: a record of verdicts that turns notes and scripts into a regression test."""
