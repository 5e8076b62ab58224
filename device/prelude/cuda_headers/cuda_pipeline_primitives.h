#include "../pipeline.hpp"
