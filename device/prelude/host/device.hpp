// The one device, and its properties.
#pragma once

using hipDevice_t = int;
enum hipComputeMode { hipComputeModeDefault, hipComputeModeExclusive, hipComputeModeProhibited };
enum hipFuncCache_t {
    hipFuncCachePreferNone,
    hipFuncCachePreferShared,
    hipFuncCachePreferL1,
    hipFuncCachePreferEqual
};
enum hipSharedMemConfig {
    hipSharedMemBankSizeDefault,
    hipSharedMemBankSizeFourByte,
    hipSharedMemBankSizeEightByte
};
enum hipLimit_t { hipLimitStackSize, hipLimitPrintfFifoSize, hipLimitMallocHeapSize };
enum : unsigned {
    hipDeviceScheduleAuto = 0,
    hipDeviceScheduleSpin = 1,
    hipDeviceScheduleYield = 2,
    hipDeviceScheduleBlockingSync = 4,
    hipDeviceMapHost = 8
};
constexpr int hipCpuDeviceId = -1;

// What a card's memory and bus decide, and the target does not, is zero.
struct hipDeviceProp_t {
    char name[256], gcnArchName[256];
    size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
        maxSharedMemoryPerMultiProcessor;
    int major, minor, warpSize, multiProcessorCount, clockRate, l2CacheSize, memoryClockRate,
        memoryBusWidth;
    int regsPerBlock, regsPerMultiprocessor, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3];
    int maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, computeMode, integrated,
        isMultiGpuBoard, ECCEnabled;
    int canMapHostMemory, concurrentKernels, deviceOverlap, asyncEngineCount, unifiedAddressing,
        managedMemory, concurrentManagedAccess;
    int cooperativeLaunch, cooperativeMultiDeviceLaunch, memoryPoolsSupported,
        kernelExecTimeoutEnabled, pciBusID, pciDeviceID, pciDomainID;
    int pageableMemoryAccess, streamPrioritiesSupported, clockInstructionRate, asicRevision,
        isLargeBar, tccDriver;
    int maxTexture1D, maxTexture2D[2], maxTexture3D[3];
    struct {
        bool hasGlobalInt32Atomics = true, hasGlobalFloatAtomicExch = true,
             hasSharedInt32Atomics = true, hasSharedFloatAtomicExch = true,
             hasFloatAtomicAdd = true, hasGlobalInt64Atomics = true, hasSharedInt64Atomics = true,
             hasDoubles = true, hasWarpVote = true, hasWarpBallot = true, hasWarpShuffle = true,
             hasFunnelShift = false, hasThreadFenceSystem = true, hasSyncThreadsExt = false,
             hasSurfaceFuncs = false, has3dGrid = true, hasDynamicParallelism = false;
    } arch;
};

#define WAVEMMA_EACH_ATTRIBUTE(WAVEMMA_DEFINE)                                   \
    WAVEMMA_DEFINE(MaxThreadsPerBlock, maxThreadsPerBlock)                       \
    WAVEMMA_DEFINE(MaxBlockDimX, maxThreadsDim[0])                               \
    WAVEMMA_DEFINE(MaxBlockDimY, maxThreadsDim[1])                               \
    WAVEMMA_DEFINE(MaxBlockDimZ, maxThreadsDim[2])                               \
    WAVEMMA_DEFINE(MaxGridDimX, maxGridSize[0])                                  \
    WAVEMMA_DEFINE(MaxGridDimY, maxGridSize[1])                                  \
    WAVEMMA_DEFINE(MaxGridDimZ, maxGridSize[2])                                  \
    WAVEMMA_DEFINE(MaxSharedMemoryPerBlock, sharedMemPerBlock)                   \
    WAVEMMA_DEFINE(SharedMemPerBlockOptin, sharedMemPerBlockOptin)               \
    WAVEMMA_DEFINE(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor) \
    WAVEMMA_DEFINE(TotalConstantMemory, totalConstMem)                           \
    WAVEMMA_DEFINE(WarpSize, warpSize)                                           \
    WAVEMMA_DEFINE(MaxRegistersPerBlock, regsPerBlock)                           \
    WAVEMMA_DEFINE(MaxRegistersPerMultiprocessor, regsPerMultiprocessor)         \
    WAVEMMA_DEFINE(ClockRate, clockRate)                                         \
    WAVEMMA_DEFINE(MemoryClockRate, memoryClockRate)                             \
    WAVEMMA_DEFINE(MemoryBusWidth, memoryBusWidth)                               \
    WAVEMMA_DEFINE(MultiprocessorCount, multiProcessorCount)                     \
    WAVEMMA_DEFINE(L2CacheSize, l2CacheSize)                                     \
    WAVEMMA_DEFINE(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor)     \
    WAVEMMA_DEFINE(MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor)       \
    WAVEMMA_DEFINE(ComputeCapabilityMajor, major)                                \
    WAVEMMA_DEFINE(ComputeCapabilityMinor, minor)                                \
    WAVEMMA_DEFINE(ComputeMode, computeMode)                                     \
    WAVEMMA_DEFINE(Integrated, integrated)                                       \
    WAVEMMA_DEFINE(CanMapHostMemory, canMapHostMemory)                           \
    WAVEMMA_DEFINE(ConcurrentKernels, concurrentKernels)                         \
    WAVEMMA_DEFINE(GpuOverlap, deviceOverlap)                                    \
    WAVEMMA_DEFINE(AsyncEngineCount, asyncEngineCount)                           \
    WAVEMMA_DEFINE(UnifiedAddressing, unifiedAddressing)                         \
    WAVEMMA_DEFINE(PageableMemoryAccess, pageableMemoryAccess)                   \
    WAVEMMA_DEFINE(KernelExecTimeout, kernelExecTimeoutEnabled)                  \
    WAVEMMA_DEFINE(ManagedMemory, managedMemory)                                 \
    WAVEMMA_DEFINE(ConcurrentManagedAccess, concurrentManagedAccess)             \
    WAVEMMA_DEFINE(CooperativeLaunch, cooperativeLaunch)                         \
    WAVEMMA_DEFINE(MemoryPoolsSupported, memoryPoolsSupported)

#define WAVEMMA_NAME(name, member) hipDeviceAttribute##name,
enum hipDeviceAttribute_t { WAVEMMA_EACH_ATTRIBUTE(WAVEMMA_NAME) };
#undef WAVEMMA_NAME

namespace wavemma_host {

inline device the_device() {
    device found;
    return wavemma_services->describe(&found), found;
}

}  // namespace wavemma_host

inline hipError_t hipSetDevice(int device) {
    return wavemma_host::noted(device == 0 ? hipSuccess : hipErrorInvalidDevice);
}
inline hipError_t hipGetDevice(int* device) { return *device = 0, hipSuccess; }
inline hipError_t hipDeviceGet(hipDevice_t* device, int number) {
    return hipSetDevice(*device = number);
}
inline hipError_t hipGetDeviceCount(int* count) { return *count = 1, hipSuccess; }
inline hipError_t hipDeviceSynchronize() { return wavemma_services->synchronize(), hipSuccess; }
inline hipError_t hipDeviceReset() { return hipDeviceSynchronize(); }
inline hipError_t hipRuntimeGetVersion(int* version) { return *version = HIP_VERSION, hipSuccess; }
inline hipError_t hipDriverGetVersion(int* version) { return hipRuntimeGetVersion(version); }

// These tune what the emulator does in one way only.
inline hipError_t hipInit(unsigned) { return hipSuccess; }
inline hipError_t hipSetDeviceFlags(unsigned) { return hipSuccess; }
inline hipError_t hipDeviceSetLimit(hipLimit_t, size_t) { return hipSuccess; }
inline hipError_t hipDeviceSetCacheConfig(hipFuncCache_t) { return hipSuccess; }
inline hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig) { return hipSuccess; }
inline hipError_t hipProfilerStart() { return hipSuccess; }
inline hipError_t hipProfilerStop() { return hipSuccess; }

inline hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
    const wavemma_host::device card = wavemma_host::the_device();
    const bool is_nvidia = card.target[0] == 's';
    hipDeviceProp_t& it = *properties = {};
    __builtin_memcpy(it.name, card.name, sizeof(card.name));
    __builtin_memcpy(it.gcnArchName, card.target, sizeof(card.target));
    it.major = card.major, it.minor = card.minor, it.warpSize = WAVEMMA_WAVE_SIZE;
    it.multiProcessorCount = card.compute_units, it.clockRate = card.clock_khz,
    it.l2CacheSize = card.l2_bytes;
    it.totalGlobalMem = card.memory_bytes, it.totalConstMem = is_nvidia ? 65536 : 0x7FFFFFFF;
    it.memPitch = 0x7FFFFFFF, it.textureAlignment = is_nvidia ? 512 : 256;
    it.sharedMemPerBlock = size_t(card.shared_bytes),
    it.sharedMemPerBlockOptin = size_t(card.most_shared_bytes);
    it.sharedMemPerMultiprocessor = it.maxSharedMemoryPerMultiProcessor =
        size_t(card.shared_bytes_per_unit);
    it.regsPerBlock = 65536, it.regsPerMultiprocessor = card.registers_per_unit;
    it.maxThreadsPerBlock = it.maxThreadsDim[0] = it.maxThreadsDim[1] = 1024,
    it.maxThreadsDim[2] = is_nvidia ? 64 : 1024;
    it.maxGridSize[0] = 0x7FFFFFFF,
    it.maxGridSize[1] = it.maxGridSize[2] = is_nvidia ? 65535 : 65536;
    it.maxThreadsPerMultiProcessor = card.threads_per_unit,
    it.maxBlocksPerMultiProcessor = card.threads_per_unit / 64;
    it.canMapHostMemory = it.concurrentKernels = it.deviceOverlap = it.asyncEngineCount =
        it.unifiedAddressing = 1;
    it.managedMemory = it.concurrentManagedAccess = it.cooperativeLaunch = it.memoryPoolsSupported =
        1;
    return hipSetDevice(device);
}

inline hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int device) {
    hipDeviceProp_t properties;
    const hipError_t status = hipGetDeviceProperties(&properties, device);
#define WAVEMMA_VALUE(name, member) int(properties.member),
    const int values[] = {WAVEMMA_EACH_ATTRIBUTE(WAVEMMA_VALUE)};
#undef WAVEMMA_VALUE
    return *value = values[attribute], status;
}

inline hipError_t hipDeviceGetName(char* name, int room, hipDevice_t device) {
    return __builtin_snprintf(name, size_t(room), "%s", wavemma_host::the_device().name),
           hipSetDevice(device);
}

inline hipError_t hipDeviceCanAccessPeer(int* can, int device, int peer) {
    return *can = 0, hipSetDevice(device | peer);
}
inline hipError_t hipDeviceEnablePeerAccess(int, unsigned) { return hipSetDevice(-1); }
inline hipError_t hipDeviceDisablePeerAccess(int) { return hipSetDevice(-1); }

inline hipError_t hipDeviceTotalMem(size_t* bytes, hipDevice_t device) {
    return *bytes = wavemma_host::the_device().memory_bytes, hipSetDevice(device);
}

inline hipError_t hipMemGetInfo(size_t* unused, size_t* total) {
    const wavemma_host::device card = wavemma_host::the_device();
    return *unused = card.memory_bytes - card.used_bytes, *total = card.memory_bytes, hipSuccess;
}
