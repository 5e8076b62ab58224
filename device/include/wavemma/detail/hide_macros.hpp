// Sets aside the user's macros that have one of our names, such as `rows`, until
// restore_macros.hpp. Each header that a user may include starts with this one and ends with that.
// They nest. NVRTC cannot save a macro, so no name of ours is in capitals, as most macros are.
#if !defined(__CUDACC_RTC__) || defined(WAVEMMA_EMULATOR)
#pragma push_macro("WAVEMMA_HIDES_MACROS")
#if !defined(WAVEMMA_HIDES_MACROS)
#define WAVEMMA_HIDES_MACROS
#include "../generated/hide_names.hpp"
#endif
#endif
