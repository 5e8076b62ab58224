#include "../../../runtime.hpp"
