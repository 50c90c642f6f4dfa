// With these lists empty, all members of `std::string` come from its header.
#pragma once
#include_next <__string/extern_template_lists.h>

#undef _LIBCPP_STRING_COMMON_EXTERN_TEMPLATE_LIST
#undef _LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST
#undef _LIBCPP_STRING_UNSTABLE_EXTERN_TEMPLATE_LIST
#define _LIBCPP_STRING_COMMON_EXTERN_TEMPLATE_LIST(declare, Character)
#define _LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(declare, Character)
#define _LIBCPP_STRING_UNSTABLE_EXTERN_TEMPLATE_LIST(declare, Character)
