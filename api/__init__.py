"""The table of Sheaf's routines, and the generator that turns it into headers, entry points and Fortran modules."""
