#include <iostream>
#include <rocwmma/rocwmma-version.hpp>

int main() { std::cout << "rocWMMA " << rocwmma_get_version() << " for " << TARGETS << "\n"; }
