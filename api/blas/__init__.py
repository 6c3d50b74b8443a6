"""Expands one table entry into every spelling of a BLAS family.

Every spelling hands its arguments over as the same list of 64-bit words: those of the strided form in rocBLAS's terms.
One function for each family and precision turns the words into a call of the operation, and the catalogue describes
them to the logs, the numerical checks, `sheaf bench` and the tests.
"""
