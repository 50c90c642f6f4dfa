// As on Linux, these are `long`, as programs' formats expect. WASI's are `long long`.
#ifndef __DEFINED_int64_t
#define __DEFINED_int64_t
#define __DEFINED_uint64_t
#define __DEFINED_intmax_t
#define __DEFINED_uintmax_t
typedef long int64_t, intmax_t;
typedef unsigned long uint64_t, uintmax_t;

#undef __INT64_FMTd__
#undef __INT64_FMTi__
#undef __UINT64_FMTu__
#undef __UINT64_FMTx__
#undef __UINT64_FMTX__
#undef __INTMAX_FMTd__
#undef __UINTMAX_FMTu__
#define __INT64_FMTd__ "ld"
#define __INT64_FMTi__ "li"
#define __UINT64_FMTu__ "lu"
#define __UINT64_FMTx__ "lx"
#define __UINT64_FMTX__ "lX"
#define __INTMAX_FMTd__ "ld"
#define __UINTMAX_FMTu__ "lu"
#endif

#include_next <bits/alltypes.h>
