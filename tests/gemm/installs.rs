//! Finding a compiler and a runtime, however they were installed. The installs are mock-ups around
//! this machine's clang.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::common::{Finished, Folder, assert_mentions, finish, installed, mock_hip};

const PACKAGES: &str = "env/lib/python3.12/site-packages";

/// A machine with nothing on its `PATH` but `bin`, and with a Python environment.
struct Machine(Folder);

impl Machine {
    fn new() -> Self {
        let folder = Folder::with(&["samples/hgemm/hgemm.hip"]);
        fs::create_dir_all(folder.at(PACKAGES)).unwrap();
        Self(folder)
    }

    /// A clang that notes its `name` when it compiles. First it runs `before`.
    fn clang(&self, name: &str, before: &str) {
        let (real, log) = (which::which("clang-22").unwrap(), self.0.at("used"));
        let note = format!("case \"$*\" in *offload-arch*) echo {name} > {log:?};; esac");
        self.0.script(name, &format!("{before}\n{note}\nPATH=/usr/bin:/bin exec {real:?} \"$@\""));
    }

    fn run(&self, line: &str, variables: &[(&str, &str)]) -> Finished {
        let mut command = self.0.command(line);
        command.env_clear().env("HOME", self.0.path()).env("PATH", self.0.at("bin"));
        command.env("VIRTUAL_ENV", self.0.at("env")).env("ROCM_PATH", self.0.at("rocm"));
        finish(command.env("CUDA_HOME", self.0.at("cuda")).envs(variables.iter().copied()))
    }

    /// The name of the clang that compiles for `target`.
    fn compiler_for(&self, target: &str) -> String {
        let assembly = self.run(&format!("compile hgemm.hip --target {target} --emit asm"), &[]);
        assert_mentions(&assembly.succeeded(), &[".amdhsa_kernel hgemm"]);
        String::from_utf8(self.0.read("used")).unwrap().trim().to_owned()
    }
}

#[test]
fn rocms_clang_is_found_in_each_kind_of_install() {
    for name in [
        &format!("{PACKAGES}/_rocm_sdk_core/lib/llvm/bin/clang"),
        "rocm/llvm/bin/clang",
        "rocm/lib/llvm/bin/amdclang++",
        "rocm/bin/clang",
        "bin/amdclang++",
    ] {
        let machine = Machine::new();
        machine.clang(name, "");
        assert_eq!(machine.compiler_for("gfx942"), name);
    }
}

#[test]
fn hips_headers_under_usr_do_not_make_a_distributions_clang_rocms() {
    let folder = Folder::with(&["samples/hgemm/hgemm.hip"]);
    folder.write("usr/include/hip/hip_version.h", "#error not for this clang");
    folder.write("usr/include/hip/hip_runtime.h", "#error not for this clang");
    for root in ["/usr".into(), folder.at("usr")] {
        let mut command = folder.command("compile hgemm.hip --target gfx1100 --emit asm");
        assert_mentions(&finish(command.env("ROCM_PATH", root)).succeeded(), &["v_wmma"]);
    }
}

#[test]
fn a_clang_that_lacks_the_target_or_lld_is_passed_over() {
    let machine = Machine::new();
    machine
        .clang("rocm/llvm/bin/clang", "case \"$*\" in *supported-cpus*) echo gfx942; exit;; esac");
    machine.clang("bin/clang-23", "case \"$*\" in *prog-name=lld*) echo lld; exit;; esac");
    machine
        .run("compile hgemm.hip --target gfx1201 -o k.o", &[])
        .failed(2, &["does not know gfx1201", "install lld"]);
    machine.clang("bin/clang-22", "");
    assert_eq!(machine.compiler_for("gfx942"), "rocm/llvm/bin/clang");
    assert_eq!(machine.compiler_for("gfx1201"), "bin/clang-22");
}

#[test]
fn the_runtime_in_a_wheel_is_found() {
    for (place, name) in
        [("torch/lib", "libamdhip64.so"), ("_rocm_sdk_core/lib", "libamdhip64.so.7")]
    {
        let machine = Machine::new();
        let library = fs::read(mock_hip(machine.0.path(), "WHOLE")).unwrap();
        machine.0.write(&format!("{PACKAGES}/{place}/{name}"), library);
        assert_mentions(
            &machine.run("probe --targets gfx1100", &[]).succeeded(),
            &["hip:1", "Mock"],
        );
    }
}

#[test]
#[ignore = "needs hipRTC, from scripts/install-tools"]
fn outside_with_no_clang_pytorchs_hiprtc_compiles() {
    let machine = Machine::new();
    fs::create_dir_all(machine.0.at(&format!("{PACKAGES}/torch"))).unwrap();
    symlink(installed("hiprtc/lib").unwrap(), machine.0.at(&format!("{PACKAGES}/torch/lib")))
        .unwrap();
    machine.0.write(
        "own.hpp",
        "#include <cstdint>\n#include <hip/hip_fp16.h>\n#include <hip/hip_bf16.h>\n#include <hip/hip_fp8.h>\n\
         #include <rocwmma/rocwmma.hpp>\n#include \"hgemm.hip\"",
    );
    machine.0.write(
        "k.hip",
        "#include <hip/hip_runtime.h>\n#include \"own.hpp\"\nstatic_assert(N == 4);",
    );
    machine.run("compile k.hip --target gfx1100 -D N=4 -D T=float -o k.o", &[]).succeeded();
    assert!(machine.0.read("k.o").starts_with(b"\x7fELF"));

    // The mock's kernels write nothing, so a product gets as far as its check.
    let mock = mock_hip(machine.0.path(), "WHOLE");
    for device in ["hip:0", "hip:1"] {
        let line = format!("gemm --size 256x256x256 --device {device}");
        machine.run(&line, &[("WAVEMMA_HIP", mock.to_str().unwrap())]).failed(1, &["wrong result"]);
    }
}

#[test]
fn the_nvrtc_is_the_newest_that_the_driver_runs() {
    let machine = Machine::new();
    let build = |name: &str, text: &str| {
        let (source, library) = (machine.0.write("mock.c", text), machine.0.write(name, ""));
        finish(
            Command::new("g++").args(["-xc", "-shared", "-fPIC", "-o"]).arg(&library).arg(source),
        )
        .succeeded();
        library
    };
    let idle = "GetErrorString CreateProgram DestroyProgram CompileProgram GetProgramLog GetProgramLogSize \
        GetCUBIN GetCUBINSize GetPTX GetPTXSize GetNumSupportedArchs GetSupportedArchs";
    let idle: String =
        idle.split_whitespace().map(|it| format!("int nvrtc{it}() {{ return 0; }}\n")).collect();
    for (major, place) in
        [(13, "cuda/lib64".to_owned()), (12, format!("{PACKAGES}/nvidia/cuda_nvrtc/lib"))]
    {
        let version = format!(
            "int nvrtcVersion(int* major, int* minor) {{ *major = {major}; return *minor = 0; }}"
        );
        build(&format!("{place}/libnvrtc.so.{major}"), &(version + &idle));
    }
    for (driver, expected) in [(12040, "NVRTC 12.0"), (13010, "NVRTC 13.0")] {
        let text =
            format!("int cuDriverGetVersion(int* version) {{ *version = {driver}; return 0; }}");
        let library = build("libcuda.so", &text);
        let report =
            machine.run("probe --targets gfx1030", &[("WAVEMMA_CUDA", library.to_str().unwrap())]);
        assert_mentions(&report.succeeded(), &[expected]);
    }
}
