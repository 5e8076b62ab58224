// Programs that were copied from rocWMMA's samples include this for the scalar types.
#pragma once

#include "../rocwmma.hpp"
