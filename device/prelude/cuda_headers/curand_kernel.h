#include "../xorwow.hpp"
