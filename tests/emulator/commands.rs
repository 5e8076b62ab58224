//! `wavemma run` and `wavemma compile`, and the walk-through in `docs/debugging.md`.

use std::fs;
use std::process::Command;

use wavemma::f16;

use crate::common::{Folder, assert_mentions, finish, repository};

/// Writes `a.npy` and `b.npy`, and gives A times B's transpose.
fn operands(folder: &Folder, rows: usize, depth: usize) -> Vec<f64> {
    let small = |index: usize| (index * index % 7) as f32 - 3.0;
    for (name, seed) in [("a.npy", 0), ("b.npy", 2)] {
        let elements = (seed..seed + rows * depth).map(|at| f16::from_f32(small(at)));
        folder.save(name, depth, &Vec::from_iter(elements));
    }
    let term = |at: usize, k| small(at / rows * depth + k) * small(at % rows * depth + k + 2);
    (0..rows * rows).map(|at| (0..depth).map(|k| f64::from(term(at, k))).sum()).collect()
}

#[test]
fn run_multiplies_files_and_refuses_what_does_not_fit() {
    let folder = Folder::with(&["samples/hgemm/hgemm.hip"]);
    let product = operands(&folder, 32, 48);
    let run =
        |rest: &str| folder.run(&format!("run hgemm.hip --device emu:gfx942 --grid 2,2 {rest}"));
    let launch = |rest: &str| run(&format!("--kernel hgemm --block 64 in:a.npy in:b.npy {rest}"));

    let report = launch("out:d.npy:f32:32x32 u64:32 u64:48 --profile --json").succeeded();
    assert_eq!(folder.values("d.npy"), product);
    assert_mentions(&report, &["\"v_mfma_f32_16x16x16_f16\":12", "\"global_written_bytes\":4096"]);
    launch("out:d.safetensors:d:f32:32x32 u64:32 u64:48 --no-checks").succeeded();
    assert_eq!(folder.values("d.safetensors"), product);

    launch("out:d.npy:f32:31x32 u64:32 u64:48")
        .failed(1, &["hgemm.hip:18", "block [1, 0, 0]", "lane 48"]);
    assert_eq!(folder.values("d.npy"), product, "a fault leaves the old file");
    launch("out:d.npy:f32:32x32 u64:32").failed(2, &["5 parameters", "4 arguments"]);
    launch("out:d.npy:f32:32x32 i32:32 u64:48").failed(2, &["parameter 4 has 8 bytes"]);
    launch("out:d.npy:f32 u64:32 u64:48").failed(2, &["out:FILE:TYPE:SHAPE"]);
    launch("inout:absent.npy u64:32 u64:48").failed(2, &["absent.npy"]);
    launch("out:d.npy:f32:4294967296x4294967296 u64:32 u64:48").failed(2, &["smaller shape"]);
    launch("out:d.npy:f32:32x32 u64:32 u64:48 --shared 65537").failed(2, &["at most 65536"]);
    run("--kernel hgemm --block 64,32").failed(2, &["1024"]);
    run("--kernel sgemm --block 64").failed(2, &["unknown kernel `sgemm`", "choose one of hgemm"]);
    run("--kernel x;y --block 64").failed(2, &["C identifier"]);
}

#[test]
fn arrays_keep_their_rank_and_type_and_blocks_print_in_order() {
    let folder = Folder::with(&[]);
    folder.write("k.hip", r#"__global__ void count(uint64_t* sums) {
        atomicAdd((unsigned long long*)sums + __builtin_amdgcn_workitem_id_y(), STEP);
        if (threadIdx.x + threadIdx.y == 0) printf("%s %u\n", "block", __builtin_amdgcn_workgroup_id_z());
    }"#);
    let run = "run k.hip --device emu:gfx1201 --kernel count --grid 1,1,3 --block 5,2 -D STEP=7";
    assert_eq!(
        folder.run(&format!("{run} out:s.npy:u64:1x2x1")).succeeded(),
        "block 0\nblock 1\nblock 2\n"
    );
    folder.run(&format!("{run} inout:s.npy")).succeeded();
    let bytes = folder.read("s.npy");
    let file = npyz::NpyFile::new(&*bytes).unwrap();
    assert_eq!(file.shape(), [1, 2, 1]);
    assert_eq!(file.into_vec::<u64>().unwrap(), [2 * 15 * 7; 2]);
}

#[test]
fn what_cannot_run_is_refused_by_name() {
    let folder = Folder::with(&[]);
    let cases = [
        ("__global__ void k() {\n oops; }", &["k.hip:2", "oops"][..]),
        (
            "__global__ void k() {\n asm volatile(\"s_nop 0\\n s_trap 2\"); }",
            &["k.hip:2: the inline assembly `s_trap 2` is not emulated"],
        ),
        (
            "__global__ void k() { asm volatile(\"v_mov_b32 v7, 1\"); }",
            &["`v_mov_b32 v7, 1` is not emulated"],
        ),
        ("__global__ void k() { __builtin_amdgcn_s_getpc(); }", &["k.hip:1", "s.getpc"]),
        ("__global__ void k() {}\nint main() { k<<<1, 1>>>(); }", &["`<<<>>>`", "wavemma run"]),
        (
            "int on_host() { return 1; }\n__global__ void k() { on_host(); }",
            &["k.hip:2", "__host__"],
        ),
        ("__global__ void k() { __shared__ volatile char big[65537]; big[0] = 1; }", &["65536"]),
    ];
    for (text, words) in cases {
        folder.write("k.hip", text);
        folder.run("run k.hip --device emu:gfx942 --kernel k --grid 1 --block 1").failed(2, words);
    }
}

#[test]
fn compile_writes_objects_and_assembly() {
    let folder = Folder::with(&["samples/hgemm/hgemm.hip"]);
    let compile = |rest: &str| folder.run(&format!("compile hgemm.hip --target gfx1201 {rest}"));
    assert_mentions(
        &compile("-o k.hsaco --stats").succeeded(),
        &["registers", "occupancy", "v_wmma_f32_16x16x16_f16"],
    );
    assert!(folder.read("k.hsaco").starts_with(b"\x7fELF"));
    assert_mentions(&compile("--emit asm").succeeded(), &[".amdhsa_kernel hgemm"]);
    compile("-o ./hgemm.hip").failed(2, &["is a source"]);
    folder.run("compile absent.hip --target gfx1201").failed(2, &["absent.hip"]);
}

const STAGED: &str = "run staged.hip --device emu:gfx942 --kernel staged --grid 1 --block 128 \
    in:a.npy in:b.npy out:d.npy:f32:32x32 u32:64";

#[test]
fn the_walk_through_finds_its_bug_and_mends_it() {
    let folder = Folder::with(&["docs/debugging/staged.hip"]);
    let product = operands(&folder, 32, 64);
    let page = fs::read_to_string(repository().join("docs/debugging.md")).unwrap();
    let fault = folder.run(STAGED);
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_mentions(&words(&page), &[&words(fault.stderr.lines().last().unwrap())]);
    fault.failed(1, &["race"]);
    folder.run(&format!("{STAGED} -D MENDED")).succeeded();
    assert_eq!(folder.values("d.npy"), product);
}

#[test]
fn gdb_stops_in_one_thread_and_prints_its_fragment() {
    let folder = Folder::with(&["docs/debugging/staged.hip"]);
    let product = operands(&folder, 32, 64);
    let text = String::from_utf8(folder.read("staged.hip")).unwrap();
    let line = 1 + text.lines().position(|line| line.contains("store_matrix_sync(d")).unwrap();
    let stop = format!("break staged.hip:{line} if threadIdx.x == 17");
    let mut gdb = Command::new("gdb");
    gdb.current_dir(folder.path()).args(["-nx", "-batch"]);
    for step in ["set language c++", "set breakpoint pending on", &stop, "run", "print sum.x"] {
        gdb.args(["-ex", step]);
    }
    gdb.args(["--args", env!("CARGO_BIN_EXE_wavemma")])
        .args(STAGED.split_whitespace())
        .args(["--debug", "-DMENDED"]);
    // On CDNA lane 17 holds rows 4 to 7 of column 1.
    let held: Vec<String> = (4..8).map(|row| product[32 * row + 1].to_string()).collect();
    assert_mentions(
        &finish(&mut gdb).succeeded(),
        &["store_matrix_sync(d", &format!("$1 = {{{}", held.join(", "))],
    );
}
