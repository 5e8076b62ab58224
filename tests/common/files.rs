//! A folder to run commands in, and files that are laid out by their formats' own documents.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use wavemma::{ElementType, Matrix, MatrixFile};

use super::{finish, repository};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// One with copies of these files of the repository.
    pub fn with(files: &[&str]) -> Self {
        let folder = Self::new();
        for file in files.iter().map(|file| repository().join(file)) {
            fs::copy(&file, folder.path().join(file.file_name().unwrap())).unwrap();
        }
        folder
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.at(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }

    /// Another process writes it: a file that this one holds open cannot be run by its children.
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.at(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let write = ["-c", "printf '#!/bin/sh\\n%s\\n' \"$0\" > \"$1\"", body];
        finish(Command::new("sh").args(write).arg(&path)).succeeded();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.at(name)).unwrap()
    }

    /// The names of all that it holds, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path()).unwrap();
        let mut names =
            Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    pub fn file(&self, name: &str) -> MatrixFile {
        self.at(name).to_str().unwrap().parse().unwrap()
    }

    pub fn save<T: wavemma::Element>(&self, name: &str, cols: usize, values: &[T]) {
        let matrix = Matrix::from_slice(values.len() / cols, cols, values).unwrap();
        self.file(name).save(matrix).unwrap();
    }

    /// A matrix's values, row by row.
    pub fn values(&self, name: &str) -> Vec<f64> {
        self.file(name).load(Some(ElementType::F64)).unwrap().to_vec().unwrap()
    }

    /// `wavemma`, to be run here.
    #[cfg(feature = "cli")]
    pub fn command(&self, line: &str) -> Command {
        let mut command = super::wavemma(line.split_whitespace());
        command.current_dir(self.path());
        command
    }

    #[cfg(feature = "cli")]
    pub fn run(&self, line: &str) -> super::Finished {
        finish(&mut self.command(line))
    }

    /// Runs a shell's `script` here, in which `$0` is `wavemma`.
    #[cfg(feature = "cli")]
    pub fn shell(&self, script: &str) -> super::Finished {
        let arguments = ["-c", script, env!("CARGO_BIN_EXE_wavemma")];
        finish(Command::new("sh").args(arguments).current_dir(self.path()))
    }
}

pub fn npy(version: u8, descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': {descr}, 'fortran_order': {order}, 'shape': ({shape}), }}    \n");
    let length = (header.len() as u32).to_le_bytes();
    [
        b"\x93NUMPY",
        &[version, 0][..],
        &length[..if version == 1 { 2 } else { 4 }],
        header.as_bytes(),
        data,
    ]
    .concat()
}

/// Each tensor is its name, type, shape and bytes.
pub fn safetensors(tensors: &[(&str, &str, &str, &[u8])]) -> Vec<u8> {
    let (mut entries, mut data) =
        (vec![r#""__metadata__":{"format":"pt"}"#.to_owned()], Vec::new());
    for (name, dtype, shape, bytes) in tensors {
        let offsets = [data.len(), data.len() + bytes.len()];
        entries.push(format!(
            r#""{name}":{{"dtype":"{dtype}","shape":[{shape}],"data_offsets":{offsets:?}}}"#
        ));
        data.extend_from_slice(bytes);
    }
    let header = format!("{{{}}}  ", entries.join(","));
    [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat()
}

pub fn f32_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
