// Ends what hide_macros.hpp began.
#if !defined(__CUDACC_RTC__) || defined(WAVEMMA_EMULATOR)
#pragma pop_macro("WAVEMMA_HIDES_MACROS")
#if !defined(WAVEMMA_HIDES_MACROS)
#include "../generated/restore_names.hpp"
#endif
#endif
