#include "../../runtime.hpp"
