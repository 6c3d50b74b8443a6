"""Runs one module of the tests that use Sheaf from outside: run.py BUILD_FOLDER MODULE."""

import os
import sys
import unittest

os.environ["SHEAF_BUILD"] = sys.argv[1]
unittest.main(module=sys.argv[2], argv=sys.argv[:1], verbosity=2)
