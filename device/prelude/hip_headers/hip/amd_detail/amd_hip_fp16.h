#include "../../../fp16.hpp"
