//! An output changes nothing else, and a failure is never reported as a success.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::time::Duration;

use crate::common::{Folder, assert_mentions, finish, safetensors};

const SHAPES: &str = "name,m,n,k\nfirst,8,8,8\nsecond,16,8,8\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.save("a.npy", 4, &[1f32; 16]);
    folder.write("s.csv", SHAPES);
    folder
}

#[test]
fn a_file_that_holds_more_is_not_replaced() {
    let folder = folder();
    let unknown = safetensors(&[("d", "F32", "1", &[0; 4]), ("e", "F3_NEW", "1", &[0; 4])]);
    let archive = b"PK\x03\x04 and its arrays".to_vec();
    for (name, bytes) in [
        ("all.npz", archive.clone()),
        ("renamed.npy", archive),
        ("m.safetensors", unknown),
        ("twice.npy", folder.read("a.npy").repeat(2)),
    ] {
        folder.write(name, &bytes);
        for command in ["gemm a.npy a.npy --device cpu", "sparse prune a.npy"] {
            folder.run(&format!("{command} -o {name}")).failed(2, &[name]);
            assert_eq!(folder.read(name), bytes, "{command} -o {name}");
        }
    }
}

#[test]
fn an_input_is_not_replaced_by_a_report() {
    let folder = folder();
    symlink("s.csv", folder.at("link.csv")).unwrap();
    for outputs in ["--csv s.csv", "--svg ./s.csv", "--csv link.csv", "--csv t --svg t"] {
        folder.run(&format!("bench --shapes s.csv --device cpu {outputs}")).failed(2, &["another"]);
        assert_eq!(folder.read("s.csv"), SHAPES.as_bytes());
    }
}

#[test]
fn a_log_is_added_to() {
    let folder = folder();
    folder.write("log", "earlier\n");
    folder.shell("$0 bench --shapes s.csv --device cpu --csv /dev/stdout >> log").succeeded();
    let log = String::from_utf8(folder.read("log")).unwrap();
    assert!(log.starts_with("earlier\n") && log.contains("\nsecond,16,8,8"), "{log}");
}

#[test]
fn a_file_keeps_its_mode_and_its_links() {
    let folder = folder();
    fs::set_permissions(folder.at("a.npy"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("a.npy", folder.at("link.npy")).unwrap();
    folder.run("sparse prune link.npy -o link.npy").succeeded();
    assert_eq!(folder.values("a.npy"), [1.0, 1.0, 0.0, 0.0].repeat(4));
    assert_eq!(fs::metadata(folder.at("a.npy")).unwrap().permissions().mode() & 0o777, 0o600);
    assert!(folder.at("link.npy").is_symlink());
}

#[test]
fn an_interrupt_leaves_no_temporary_file() {
    let (folder, temporary) = (folder(), Folder::new());
    let stuck = "case \"$*\" in *offload-arch*) touch \"$STARTED\"; exec sleep 20;; esac; exec clang-22 \"$@\"";
    let compiler = folder.script("clang", stuck);
    folder.write("k.hip", "__global__ void k() {}");
    let mut command = folder.command("compile k.hip --target gfx942 -o k.o");
    command.env("WAVEMMA_CLANG", compiler).env("STARTED", folder.at("started"));
    let mut running = command.env("TMPDIR", temporary.path()).spawn().unwrap();
    while !folder.at("started").exists() {
        assert_eq!(running.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert_eq!(temporary.names().len(), 1);
    finish(Command::new("sh").args(["-c", &format!("kill {}", running.id())])).succeeded();
    assert_eq!(running.wait().unwrap().code(), None);
    assert_eq!(temporary.names(), [""; 0]);
    assert_eq!(folder.names(), ["a.npy", "clang", "k.hip", "s.csv", "started"]);
}

#[test]
fn the_status_is_the_works_though_nobody_reads() {
    let folder = folder();
    let unread = |line: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        finish(folder.command(line).stdout(writer))
    };
    assert_eq!(unread("sparse check a.npy --json").status, Some(1));
    unread("tune --shapes s.csv --device emu:gfx1030 --dtype f32 --candidates 0 --db db.jsonl")
        .succeeded();
    assert_eq!(String::from_utf8(folder.read("db.jsonl")).unwrap().lines().count(), 3);
    folder.shell("$0 targets > /dev/full").failed(2, &["cannot write"]);
}

#[test]
fn a_warning_that_cannot_be_written_changes_nothing() {
    let finished = folder().shell("GPU_TARGETS= $0 targets 2> /dev/full");
    assert_mentions(&finished.succeeded(), &["gfx908"]);
}
