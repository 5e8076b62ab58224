use std::path::PathBuf;

use crate::Target;
use crate::toolchain::{self, Emit, KernelStats};

use super::options::check_apart;
use super::source_options::SourceOptions;
use super::{Outcome, terminal};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Output {
    /// AMD assembly or PTX
    Asm,
    /// A code object or a cubin
    Object,
}

/// Compile a file of kernels for a GPU, which need not be present
#[derive(clap::Args)]
#[command(after_help = "Example: wavemma compile gemm.hip --target gfx942 --stats -D TILE=64")]
pub(super) struct Compile {
    #[command(flatten)]
    source: SourceOptions,

    /// A processor or target ID, such as gfx942 or sm_90
    #[arg(long)]
    target: String,

    /// Also make this instance of a kernel's template, such as 'scale<float>'
    #[arg(long, value_name = "NAME")]
    kernel: Vec<String>,

    /// What to make [default: asm if FILE ends in .s or .ptx, else object]
    #[arg(long)]
    emit: Option<Output>,

    /// Where to write it; without this, assembly is printed and an object is not kept
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Report each kernel's registers, scratch, shared memory, occupancy and instructions
    #[arg(long)]
    stats: bool,

    /// Report those as JSON, one kernel a line
    #[arg(long)]
    json: bool,
}

pub(super) fn show_stats<'a>(kernels: impl IntoIterator<Item = &'a KernelStats>, json: bool) {
    for kernel in kernels {
        if json { terminal::json(kernel) } else { terminal::result(kernel) }
    }
}

impl Compile {
    pub fn run(self) -> Outcome {
        let (source, target): (_, Target) = (self.source.read()?, self.target.parse()?);
        let source =
            self.kernel.iter().try_fold(source, |source, name| source.instantiate(name))?;
        if let Some(output) = &self.output {
            let files = source.files_for(target)?;
            check_apart(&[output], &Vec::from_iter(files.iter().map(PathBuf::as_path)))?;
        }
        let extension = self.output.as_ref().and_then(|path| path.extension()?.to_str());
        let is_text =
            self.emit.map_or(matches!(extension, Some("s" | "ptx")), |emit| emit == Output::Asm);
        let code = toolchain::compile(
            &source,
            target,
            if is_text { Emit::Assembly } else { Emit::Object },
        )?;
        let reports = self.stats || self.json;
        match &self.output {
            Some(path) => toolchain::write_file(path, &code)?,
            None if is_text => terminal::result(String::from_utf8_lossy(&code).trim_end()),
            None if reports => {}
            None => terminal::note(format_args!(
                "{} compiles for {target}; -o FILE keeps the code",
                self.source.file.display()
            )),
        }
        if reports {
            show_stats(&toolchain::stats(&source, target)?, self.json);
        }
        Ok(())
    }
}
