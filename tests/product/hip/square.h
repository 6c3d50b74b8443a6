#pragma once

#ifndef OFFSET
#define OFFSET 0
#endif

/// The square plus OFFSET, from a kernel. It is negative after an error.
int square(int number);
