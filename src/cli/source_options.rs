//! The options that name a kernel's source.

use std::path::{Path, PathBuf};

use crate::Source;

#[derive(clap::Args)]
pub(super) struct SourceOptions {
    /// A HIP C++ file of kernels, or a program in HIP or CUDA
    pub file: PathBuf,

    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,

    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "FOLDER")]
    include: Vec<PathBuf>,

    /// The C++ that it is in
    #[arg(long, value_name = "c++NN", default_value = "c++17")]
    std: String,
}

impl SourceOptions {
    pub fn read(&self) -> crate::Result<Source> {
        self.read_other(&self.file)
    }

    pub fn read_other(&self, file: &Path) -> crate::Result<Source> {
        let source = Source::from_file(file)?.standard(Source::year_of(&self.std)?);
        let source = self.include.iter().fold(source, Source::include);
        let macros = self.define.iter().map(|text| text.split_once('=').unwrap_or((text, "1")));
        Ok(macros.fold(source, |source, (name, value)| source.define(name, value)))
    }
}
