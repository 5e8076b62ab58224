#include "../../../runtime_macros.hpp"
