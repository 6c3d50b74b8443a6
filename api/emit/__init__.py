"""One module for each kind of generated file. Each yields pairs of a relative path and its text."""

from collections.abc import Iterator

Files = Iterator[tuple[str, str]]

NOTICE = "Generated from Sheaf's table of routines. Do not edit."
