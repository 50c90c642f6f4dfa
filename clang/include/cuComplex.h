#pragma once

#include <warplens/complex.h>
