#include "../../../bf16.hpp"
