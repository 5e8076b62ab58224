#include "../cooperative_groups.hpp"
