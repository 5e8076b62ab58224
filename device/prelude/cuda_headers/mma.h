#include "../wmma.hpp"
