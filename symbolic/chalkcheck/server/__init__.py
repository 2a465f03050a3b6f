"""The language server. `protocol` talks to the editor, while `checking` runs the workspace in a thread.

What is known of each file is a `sheet` of `marks`, from which come diagnostics, `hover` and `fixes`.
"""
