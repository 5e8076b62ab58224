// What HIP has and NVRTC lacks, so that one source serves both.
#pragma once

typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t;
typedef unsigned long uintptr_t;

#define INFINITY __int_as_float(0x7F800000)
#define NAN __int_as_float(0x7FC00000)
