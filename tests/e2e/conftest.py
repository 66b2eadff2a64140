"""Under CI every tool is installed, so a test that skips there has silently stopped testing."""

import os

import pytest

# A skip whose reason has one of these words depends on who runs the tests, on the kind of build, or
# on optional files of other projects.
EXCUSES = ("root", "sanitizers", "conformance corpus")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if not report.skipped or not os.environ.get("CI"):
        return
    reason = report.longrepr[2]
    if not any(excuse in reason for excuse in EXCUSES):
        report.outcome = "failed"
        report.longrepr = f"This test must not skip under CI. {reason}"
