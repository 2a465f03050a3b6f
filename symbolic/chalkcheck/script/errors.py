"""What can be wrong with a script's use of the library."""


class UsageError(ValueError):
    """A formula or a call has no single meaning. The message says what to write instead."""
