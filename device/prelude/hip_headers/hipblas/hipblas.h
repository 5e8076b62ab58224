#include "../../host/blas.hpp"
