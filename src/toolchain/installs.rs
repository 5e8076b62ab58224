//! Where ROCm and CUDA are installed: by their own installers, by a distribution, or by pip.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, OnceLock};

use itertools::Itertools;

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// The entries of `folder` that match a shell's `pattern`, in reverse order, so that a later
/// version comes first.
pub(crate) fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = format!("{}/{pattern}", glob::Pattern::escape(&folder.to_string_lossy()));
    glob::glob(&pattern).into_iter().flatten().flatten().sorted().rev().collect()
}

static HOSTS_PACKAGES: OnceLock<Vec<PathBuf>> = OnceLock::new();

/// Names the folders in which pip's compilers and runtimes are looked for, as a program that runs inside
/// Python knows them. Only the first call counts.
pub fn set_python_packages(folders: Vec<PathBuf>) {
    HOSTS_PACKAGES.get_or_init(|| folders);
}

/// The folders of Python's packages. Unless they were set, they are the active environment's, then
/// those of `python3`, which is asked only when the iterator is first used.
fn python_packages() -> impl Iterator<Item = &'static PathBuf> {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let environments = ["VIRTUAL_ENV", "CONDA_PREFIX"].into_iter().filter_map(variable);
        let active =
            environments.flat_map(|prefix| matching(&prefix, "lib/python3*/site-packages"));
        // The first entry of the path is the current folder, from which nothing may be loaded.
        let script = "import sys; print(*sys.path[1:], sep='\\n')";
        let answer = Command::new("python3").args(["-c", script]).stdin(Stdio::null()).output();
        let listed =
            String::from_utf8_lossy(&answer.map(|it| it.stdout).unwrap_or_default()).into_owned();
        active
            .chain(listed.lines().map(PathBuf::from))
            .filter(|it| it.is_absolute())
            .unique()
            .collect()
    });
    std::iter::once_with(|| HOSTS_PACKAGES.get().unwrap_or_else(|| &FOLDERS)).flatten()
}

/// `ROCM_PATH`, by default `/opt/rocm`.
fn rocm_path() -> PathBuf {
    variable("ROCM_PATH").unwrap_or("/opt/rocm".into())
}

/// The folders that may hold a whole ROCm. TheRock's wheels have two.
pub(crate) fn rocm_roots() -> impl Iterator<Item = PathBuf> {
    let wheels =
        |packages: &PathBuf| ["_rocm_sdk_devel", "_rocm_sdk_core"].map(|it| packages.join(it));
    [rocm_path()].into_iter().chain(python_packages().flat_map(wheels))
}

/// The folders that may hold ROCm's libraries. PyTorch's wheels have their own copies.
pub(crate) fn rocm_libraries() -> impl Iterator<Item = PathBuf> {
    let multiarch = format!("lib/{}-linux-gnu", env::consts::ARCH);
    let in_roots =
        rocm_roots().flat_map(move |root| ["lib", "lib64", &multiarch].map(|it| root.join(it)));
    let in_wheels = |packages: &PathBuf| {
        matching(packages, "_rocm_sdk_libraries*/lib")
            .into_iter()
            .chain([packages.join("torch/lib")])
    };
    in_roots.chain(python_packages().flat_map(in_wheels))
}

/// The folders that may hold CUDA's libraries: the toolkit's, the one into which the manual has
/// `pip install --target` put NVIDIA's wheels, and Python's.
pub(crate) fn cuda_libraries() -> impl Iterator<Item = PathBuf> {
    let toolkit =
        variable("CUDA_HOME").or(variable("CUDA_PATH")).unwrap_or("/usr/local/cuda".into());
    let ours = dirs::data_dir().map(|data| data.join("wavemma"));
    let packages = ours.into_iter().chain(python_packages().cloned());
    [toolkit.join("lib64")].into_iter().chain(
        packages.flat_map(|it| {
            [matching(&it, "nvidia/cu*/lib"), matching(&it, "cusparselt/lib")].concat()
        }),
    )
}
