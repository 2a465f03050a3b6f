"""With `pytest --chalkcheck`, each theorem of a script and each file of notes is a test.

pytest loads this module in every project of the environment, so it imports nothing unless asked.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    about = "check scripts and notes with chalkcheck: one test for each theorem or file of notes"
    parser.getgroup("chalkcheck").addoption("--chalkcheck", action="store_true", help=about)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("chalkcheck"):
        from chalkcheck.pytest_plugin.collection import Course

        config.pluginmanager.register(Course(config), "chalkcheck-course")
