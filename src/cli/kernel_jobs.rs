//! What `wavemma kernels` does with the kernels that it has found.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::bench::{self, Against};
use crate::dispatch::Instance;
use crate::toolchain::{Emit, write_file};
use crate::{Device, Plan, Shape, Target};
use rayon::prelude::*;
use serde_json::json;

use super::{Failure, Outcome, terminal};

/// A script that runs `benchmark-gemm` on the kernel.
fn write_program(kernel: &Instance, path: &Path) -> Outcome {
    let refusal = |cause| Failure::Usage(format!("cannot write {}: {cause}", path.display()));
    let own_path = super::own_path()?;
    let pieces: Vec<&[u8]> = own_path.as_os_str().as_bytes().split(|byte| *byte == b'\'').collect();
    let (name, blocks) = (kernel.name(), kernel.tiling().map_or(1, |it| it.blocks_per_cu));
    let target = kernel.target();
    let arguments =
        format!("' benchmark-gemm {name} -k_block_per_cu={blocks} -target={target} \"$@\"\n");
    write_file(
        path,
        &[b"#!/bin/sh\nexec '", &*pieces.join(&b"'\\''"[..]), arguments.as_bytes()].concat(),
    )?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).map_err(refusal)
}

pub(super) fn compile(
    kernels: &[Instance],
    targets: &[Target],
    folder: &Path,
    as_json: bool,
) -> Outcome {
    kernels.par_iter().with_max_len(1).try_for_each(|kernel| {
        let (name, mut files) = (kernel.name(), Vec::new());
        for build in targets.iter().filter_map(|target| kernel.for_target(*target).ok()) {
            let label = build.target().to_string().replace(':', "_");
            let file = folder.join(format!("{name}.{label}.co"));
            write_file(&file, &build.compile(Emit::Object)?)?;
            files.push(file.display().to_string());
        }
        write_program(kernel, &folder.join(format!("benchmark_{name}")))?;
        match as_json {
            true => terminal::json(&json!({ "name": name, "files": files })),
            false => terminal::result(files.join("\n")),
        }
        Ok(())
    })
}

pub(super) fn time(kernels: &[Instance], shape: Shape, device: &Device, as_json: bool) -> Outcome {
    let problem = |kernel: &Instance| kernel.signature().problem(shape);
    let able: Vec<&Instance> =
        kernels.iter().filter(|it| it.supports(device, &problem(it))).collect();
    if let (Some(first), true) = (kernels.first(), able.is_empty()) {
        Plan::with_instance(device, problem(first), first)?;
    }
    terminal::note(format_args!(
        "{} of {} kernels take {shape}; running on {device}",
        able.len(),
        kernels.len()
    ));
    let mut failures = 0;
    // No compiler runs while a kernel is timed.
    for batch in able.chunks(4 * rayon::current_num_threads()) {
        let plans: Vec<_> = batch
            .par_iter()
            .with_max_len(1)
            .map(|it| Plan::with_instance(device, problem(it), it))
            .collect();
        for (kernel, plan) in batch.iter().zip(plans) {
            match plan.and_then(|plan| bench::measure(&shape.to_string(), &plan, Against::Nothing))
            {
                Ok(measured) if as_json => terminal::json(&measured),
                Ok(it) => terminal::result(format_args!(
                    "{}  {:.4} TFLOP/s, verified",
                    it.kernel, it.tflops
                )),
                Err(error)
                    if error.is_failed_check() || matches!(error, crate::Error::Compile { .. }) =>
                {
                    terminal::note(format_args!("{}: {error}", kernel.name()));
                    failures += 1;
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
    if failures == 0 {
        Ok(())
    } else {
        Err(Failure::Check(format!("{failures} of {} kernels failed", able.len())))
    }
}
