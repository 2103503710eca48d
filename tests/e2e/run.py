"""Runs the named tests. Exit status 77 tells ctest that one of them could not run."""

import sys
import unittest

result = unittest.main(module=None, exit=False, verbosity=2).result
if not result.wasSuccessful() or not result.testsRun:
    sys.exit(1)
sys.exit(77 if result.skipped else 0)
