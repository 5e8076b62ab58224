// The transforms come with the main header.
#pragma once

#include "rocwmma.hpp"
