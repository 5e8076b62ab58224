#include "../cuda_runtime.hpp"
