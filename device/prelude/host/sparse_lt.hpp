// Defines hipSPARSELt's functions for a whole program. Each passes its call to the emulator's
// runtime.
#pragma once

#include "runtime.hpp"

namespace wavemma_host {

template <class Result, class... Parameters>
Result result_of(Result (*)(Parameters...));

template <int Index, class Result, class... Parameters>
__type_pack_element<Index, Parameters...> parameter_of(Result (*)(Parameters...));

}  // namespace wavemma_host

// WAVEMMA_LIST_n(each, name) is `each` of the n parameters of the function `name`.
#define WAVEMMA_LIST_0(each, name)
#define WAVEMMA_LIST_1(each, name) each(name, 0)
#define WAVEMMA_LIST_2(each, name) WAVEMMA_LIST_1(each, name), each(name, 1)
#define WAVEMMA_LIST_3(each, name) WAVEMMA_LIST_2(each, name), each(name, 2)
#define WAVEMMA_LIST_4(each, name) WAVEMMA_LIST_3(each, name), each(name, 3)
#define WAVEMMA_LIST_5(each, name) WAVEMMA_LIST_4(each, name), each(name, 4)
#define WAVEMMA_LIST_6(each, name) WAVEMMA_LIST_5(each, name), each(name, 5)
#define WAVEMMA_LIST_7(each, name) WAVEMMA_LIST_6(each, name), each(name, 6)
#define WAVEMMA_LIST_8(each, name) WAVEMMA_LIST_7(each, name), each(name, 7)
#define WAVEMMA_LIST_9(each, name) WAVEMMA_LIST_8(each, name), each(name, 8)
#define WAVEMMA_LIST_10(each, name) WAVEMMA_LIST_9(each, name), each(name, 9)
#define WAVEMMA_LIST_11(each, name) WAVEMMA_LIST_10(each, name), each(name, 10)
#define WAVEMMA_PARAMETER(name, index) \
    decltype(wavemma_host::parameter_of<index>(name)) argument_##index
#define WAVEMMA_ARGUMENT(name, index) argument_##index
#define WAVEMMA_FORWARD(name, count)                                                         \
    extern "C" inline decltype(wavemma_host::result_of(name)) name(                          \
        WAVEMMA_LIST_##count(WAVEMMA_PARAMETER, name)) {                                     \
        static const auto function =                                                         \
            reinterpret_cast<decltype(&name)>(wavemma_services->find_in_hipsparselt(#name)); \
        return function(WAVEMMA_LIST_##count(WAVEMMA_ARGUMENT, name));                       \
    }

WAVEMMA_FORWARD(hipsparseLtInitialize, 0)
WAVEMMA_FORWARD(hipsparseLtGetVersion, 2)
WAVEMMA_FORWARD(hipsparseLtGetProperty, 2)
WAVEMMA_FORWARD(hipsparseLtGetGitRevision, 2)
WAVEMMA_FORWARD(hipsparseLtGetArchName, 1)
WAVEMMA_FORWARD(hipsparseLtInit, 1)
WAVEMMA_FORWARD(hipsparseLtDestroy, 1)
WAVEMMA_FORWARD(hipsparseLtDenseDescriptorInit, 8)
WAVEMMA_FORWARD(hipsparseLtStructuredDescriptorInit, 9)
WAVEMMA_FORWARD(hipsparseLtMatDescriptorDestroy, 1)
WAVEMMA_FORWARD(hipsparseLtMatDescSetAttribute, 5)
WAVEMMA_FORWARD(hipsparseLtMatDescGetAttribute, 5)
WAVEMMA_FORWARD(hipsparseLtMatmulDescriptorInit, 9)
WAVEMMA_FORWARD(hipsparseLtMatmulDescSetAttribute, 5)
WAVEMMA_FORWARD(hipsparseLtMatmulDescGetAttribute, 5)
WAVEMMA_FORWARD(hipsparseLtMatmulAlgSelectionInit, 4)
WAVEMMA_FORWARD(hipsparseLtMatmulAlgSelectionDestroy, 1)
WAVEMMA_FORWARD(hipsparseLtMatmulAlgSetAttribute, 5)
WAVEMMA_FORWARD(hipsparseLtMatmulAlgGetAttribute, 5)
WAVEMMA_FORWARD(hipsparseLtMatmulPlanInit, 4)
WAVEMMA_FORWARD(hipsparseLtMatmulPlanDestroy, 1)
WAVEMMA_FORWARD(hipsparseLtMatmulGetWorkspace, 3)
WAVEMMA_FORWARD(hipsparseLtMatmul, 11)
WAVEMMA_FORWARD(hipsparseLtMatmulSearch, 11)
WAVEMMA_FORWARD(hipsparseLtSpMMAPrune, 6)
WAVEMMA_FORWARD(hipsparseLtSpMMAPruneCheck, 5)
WAVEMMA_FORWARD(hipsparseLtSpMMAPrune2, 8)
WAVEMMA_FORWARD(hipsparseLtSpMMAPruneCheck2, 7)
WAVEMMA_FORWARD(hipsparseLtSpMMACompressedSize, 4)
WAVEMMA_FORWARD(hipsparseLtSpMMACompress, 6)
WAVEMMA_FORWARD(hipsparseLtSpMMACompressedSize2, 4)
WAVEMMA_FORWARD(hipsparseLtSpMMACompress2, 8)
WAVEMMA_FORWARD(wavemmaSparseLtLastError, 0)
