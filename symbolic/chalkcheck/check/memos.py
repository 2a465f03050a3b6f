"""A process that lasts forgets what it has worked out of old formulas, so that its memory stays level."""

import sys

from chalkcheck.terms.term import forget_recent_terms


def forget_formulas() -> None:
    """The memos that have a limit are of formulas and terms, and would take hours of typing to fill."""
    modules = [module for name, module in sys.modules.copy().items() if name.startswith("chalkcheck.")]
    for function in (each for module in modules for each in list(vars(module).values())):
        if hasattr(type(function), "cache_info") and function.cache_info().maxsize:
            function.cache_clear()
    forget_recent_terms()
