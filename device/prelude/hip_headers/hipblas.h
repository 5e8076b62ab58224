#include "../host/blas.hpp"
