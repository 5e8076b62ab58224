#include "../host/random.hpp"
