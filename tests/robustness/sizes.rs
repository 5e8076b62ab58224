//! What a file's header shows to be wrong is refused before its data is read.

use std::fs::File;

use crate::common::{Folder, npy};

#[test]
fn operands_that_do_not_fit_are_refused_unread() {
    let folder = Folder::new();
    // Files with holes, of 8 GiB and more.
    for (name, shape) in [
        ("square.npy", &[65536u64, 65536][..]),
        ("short.npy", &[32768, 65536]),
        ("stack.npy", &[2, 32768, 65536]),
        ("fitting.npy", &[2, 65536, 32768]),
    ] {
        let sizes = Vec::from_iter(shape.iter().map(u64::to_string)).join(", ");
        let header = npy(1, "'<f4'", false, &sizes, &[]);
        let file = File::options().write(true).open(folder.write(name, &header)).unwrap();
        file.set_len(header.len() as u64 + 4 * shape.iter().product::<u64>()).unwrap();
    }
    folder.save("three.npy", 3, &[1f32; 3]);
    for (arguments, words) in [
        ("square.npy short.npy", "transposing B would make them fit"),
        ("square.npy square.npy --c short.npy", "C is 32768 x 65536"),
        ("square.npy square.npy --c square.npy --bias three.npy", "the bias is 1 x 3"),
        ("square.npy square.npy --out-dtype bf16 -o d.npy", "bf16"),
        ("square.npy stack.npy --offsets three.npy", "B is 32768 x 65536"),
        ("square.npy fitting.npy --offsets three.npy", "has 3 offsets"),
        ("three.npy square.npy --transpose-b --weights int4", "both must have K columns"),
    ] {
        // Reading any of them would pass this limit, and give another error.
        let script = format!("ulimit -v 4000000; $0 gemm {arguments} --device cpu");
        folder.shell(&script).failed(2, &[words]);
    }
}
