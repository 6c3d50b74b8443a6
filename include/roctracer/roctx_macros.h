/* The macros of roctx.h. */
#ifndef SHEAF_ROCTRACER_ROCTX_MACROS_H
#define SHEAF_ROCTRACER_ROCTX_MACROS_H

#define ROCTX_VERSION_MAJOR 4
#define ROCTX_VERSION_MINOR 1

#define roctxMark(message) roctxMarkA(message)
#define roctxRangePush(message) roctxRangePushA(message)
#define roctxRangeStart(message) roctxRangeStartA(message)

#endif
