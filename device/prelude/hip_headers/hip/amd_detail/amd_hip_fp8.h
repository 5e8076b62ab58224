#include "../../../fp8.hpp"
