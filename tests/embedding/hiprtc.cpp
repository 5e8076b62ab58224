// hiprtc TEXT FLAG...: compiles with hipRTC, and writes the code object to stdout.
#include <iostream>
#include <string>

extern "C" {
int hiprtcCreateProgram(void**, const char*, const char*, int, const char**, const char**);
int hiprtcCompileProgram(void*, int, char**);
int hiprtcGetProgramLogSize(void*, size_t*);
int hiprtcGetProgramLog(void*, char*);
int hiprtcGetCodeSize(void*, size_t*);
int hiprtcGetCode(void*, char*);
}

int main(int count, char** arguments) {
    void* program;
    if (hiprtcCreateProgram(&program, arguments[1], "kernel.hip", 0, nullptr, nullptr)) return 2;
    const bool failed = hiprtcCompileProgram(program, count - 2, arguments + 2);
    size_t size = 0;
    (failed ? hiprtcGetProgramLogSize : hiprtcGetCodeSize)(program, &size);
    std::string output(size, 0);
    (failed ? hiprtcGetProgramLog : hiprtcGetCode)(program, output.data());
    (failed ? std::cerr : std::cout) << output;
    return failed;
}
