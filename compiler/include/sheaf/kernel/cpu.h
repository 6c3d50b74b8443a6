// HIP's kernel language on the CPU. hipcc includes this first, and rewrites the preprocessed source into calls of what
// it declares. All of it is C++11.
//
// A function that a program or the C library may define too is a template, so that theirs takes precedence.
#pragma once

#include "common.h"
#include "cpu/qualifiers.h"

// The rest need those two.
#include "cpu/atomics.h"
#include "cpu/barriers.h"
#include "cpu/conversions.h"
#include "cpu/functions.h"
#include "cpu/indices.h"
#include "cpu/integers.h"
#include "cpu/launch.h"
#include "cpu/math.h"
#include "cpu/shared.h"
#include "cpu/symbols.h"
#include "cpu/warp.h"
