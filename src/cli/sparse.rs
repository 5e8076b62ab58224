use crate::Layout::RowMajor;
use crate::sparse::{self, CompressedMatrix, OnDevice, Pruning};
use crate::{Buffer, Device, DeviceName, Matrix, MatrixFile, Stream};
use serde_json::json;

use super::options::element_type;
use super::{Failure, Outcome, terminal};

const EXAMPLES: &str = "Examples:
  wavemma sparse prune model.safetensors:dense.weight --dtype f16 -o pruned.npy
  wavemma sparse compress pruned.npy -o weight.safetensors";

/// Prune, check, compress or expand a 2:4 matrix: at most two non-zeros in each four of a row
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Sparse {
    #[command(subcommand)]
    job: Job,

    /// cpu, cuda[:N], hip[:N], emu:TARGET or auto; all give the same result
    #[arg(long, global = true, default_value = "cpu")]
    device: String,

    /// Report as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(clap::Args)]
struct Dense {
    /// FILE.npy or FILE.safetensors:TENSOR
    #[arg(value_name = "IN")]
    file: MatrixFile,

    /// Convert it to this type first
    #[arg(long, value_name = "TYPE")]
    dtype: Option<String>,

    /// Work on its transpose: for a matrix whose K runs down the columns
    #[arg(long)]
    transpose: bool,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Zero the lighter half, and report the share of the magnitude that is kept
    #[command(after_help = "Example: wavemma sparse prune w.npy -o pruned.npy --method tile")]
    Prune {
        #[command(flatten)]
        input: Dense,

        /// FILE.npy or FILE.safetensors[:TENSOR]
        #[arg(short, long, value_name = "OUT")]
        output: MatrixFile,

        /// strip, or tile, whose transpose is 2:4 too
        #[arg(long, default_value = "strip")]
        method: Pruning,
    },
    /// Name the first group that has more than two non-zeros; exits with 1 if there is one
    #[command(after_help = "Example: wavemma sparse check pruned.npy")]
    Check(Dense),
    /// Store a 2:4 matrix without its zeros; any other matrix is refused
    #[command(after_help = "Example: wavemma sparse compress pruned.npy -o w.safetensors")]
    Compress {
        #[command(flatten)]
        input: Dense,

        /// FILE.safetensors
        #[arg(short, long, value_name = "OUT")]
        output: MatrixFile,
    },
    /// Put the zeros of a compressed matrix back
    #[command(after_help = "Example: wavemma sparse expand w.safetensors -o pruned.npy")]
    Expand {
        /// A file that `compress` wrote
        #[arg(value_name = "IN")]
        input: MatrixFile,

        /// FILE.npy or FILE.safetensors[:TENSOR]
        #[arg(short, long, value_name = "OUT")]
        output: MatrixFile,
    },
}

impl Dense {
    fn load(&self, device: &Device) -> crate::Result<Matrix> {
        let named =
            self.dtype.as_ref().map(|name| element_type(name, device.target())).transpose()?;
        let matrix = self.file.load(named)?;
        Ok(if self.transpose { matrix.transposed() } else { matrix })
    }

    /// For a job whose result is written without the tensors beside it.
    fn load_alone(&self, device: &Device) -> crate::Result<Matrix> {
        self.file.check_unscaled().and_then(|()| self.load(device))
    }

    /// The file may be compressed.
    fn load_expanded(&self, device: &Device) -> crate::Result<Matrix> {
        if !self.file.is_compressed() {
            return self.load(device);
        }
        let mut matrix = sparse::expand(&self.file.load_compressed()?)?;
        if let Some(name) = &self.dtype {
            matrix = matrix.converted(element_type(name, device.target())?)?;
        }
        Ok(if self.transpose { matrix.transposed() } else { matrix })
    }
}

/// A matrix on a device that runs kernels.
struct Resident {
    kernels: OnDevice,
    stream: Stream,
    buffer: Buffer,
}

impl Resident {
    /// `None` on `cpu`.
    fn of(matrix: &Matrix, device: &Device) -> crate::Result<Option<Self>> {
        let upload = |_| {
            Ok(Self {
                kernels: OnDevice::new(
                    device,
                    matrix.element_type(),
                    matrix.rows(),
                    matrix.cols(),
                )?,
                stream: device.stream()?,
                buffer: device.upload_matrix(&matrix.clone().into_layout(RowMajor)?)?,
            })
        };
        device.target().map(upload).transpose()
    }
}

fn prune(matrix: &mut Matrix, method: Pruning, device: &Device) -> crate::Result<f64> {
    let Some(mut on) = Resident::of(matrix, device)? else { return sparse::prune(matrix, method) };
    let before = sparse::magnitude(matrix);
    on.kernels.prune(&on.stream, &mut on.buffer, method)?;
    *matrix = on.buffer.to_matrix(matrix.rows(), matrix.cols(), RowMajor)?;
    Ok(if before > 0.0 { sparse::magnitude(matrix) / before } else { 1.0 })
}

fn compress(matrix: &Matrix, device: &Device) -> crate::Result<CompressedMatrix> {
    let Some(mut on) = Resident::of(matrix, device)? else { return sparse::compress(matrix) };
    let [mut values, mut indices] = on.kernels.compressed_buffers()?;
    on.kernels.compress(&on.stream, &on.buffer, &mut values, &mut indices)?;
    on.kernels.download(&values, &indices)
}

fn expand(compressed: &CompressedMatrix, device: &Device) -> crate::Result<Matrix> {
    if device.target().is_none() {
        return sparse::expand(compressed);
    }
    let (element, rows, cols) = (compressed.element_type(), compressed.rows(), compressed.cols());
    let kernels = OnDevice::new(device, element, rows, cols)?;
    let [values, indices] =
        [compressed.values(), compressed.indices()].map(|part| device.upload_matrix(part));
    let mut whole = device.zeros(element, rows * cols)?;
    kernels.expand(&device.stream()?, &values?, &indices?, &mut whole)?;
    whole.to_matrix(rows, cols, RowMajor)
}

impl Sparse {
    pub fn run(self) -> Outcome {
        let device = &Device::open_or(&self.device, DeviceName::Cpu)?;
        match &self.job {
            Job::Prune { input, output, method } => {
                let mut matrix = input.load_alone(device)?;
                let kept = prune(&mut matrix, *method, device)?;
                let done =
                    format!("keeps {:.2}% of its magnitude; written to {output}", 100.0 * kept);
                let report = Report::new(&matrix, done, json!({ "kept": kept }));
                let matrix = if input.transpose { matrix.transposed() } else { matrix };
                output.save_like(matrix, &input.file, input.dtype.is_none())?;
                report.print(self.json);
            }
            Job::Check(input) => {
                let matrix = input.load_expanded(device)?;
                let fault = match Resident::of(&matrix, device)? {
                    Some(mut on) => on.kernels.check(&on.stream, &on.buffer)?,
                    None => sparse::check(&matrix).err(),
                };
                let first = fault.map(|group| json!({ "row": group.row, "col": group.col }));
                let fields = json!({ "valid": fault.is_none(), "first_dense_group": first });
                if self.json || fault.is_none() {
                    Report::new(&matrix, "is 2:4".to_owned(), fields).print(self.json);
                }
                if let Some(group) = fault {
                    return Err(Failure::Check(format!("{} is not 2:4: {group}", input.file)));
                }
            }
            Job::Compress { input, output } => {
                let matrix = input.load_alone(device)?;
                output.save_compressed(&compress(&matrix, device)?)?;
                Report::new(&matrix, format!("compressed to {output}"), json!({})).print(self.json);
            }
            Job::Expand { input, output } => {
                let matrix = expand(&input.load_compressed()?, device)?;
                let report = Report::new(&matrix, format!("expanded to {output}"), json!({}));
                output.save(matrix)?;
                report.print(self.json);
            }
        }
        Ok(())
    }
}

struct Report {
    line: String,
    fields: serde_json::Value,
}

impl Report {
    fn new(matrix: &Matrix, done: String, mut fields: serde_json::Value) -> Self {
        let (rows, cols, element) = (matrix.rows(), matrix.cols(), matrix.element_type());
        (fields["rows"], fields["cols"], fields["dtype"]) =
            (json!(rows), json!(cols), json!(element));
        Self { line: format!("{rows} x {cols} {element} {done}"), fields }
    }

    fn print(self, as_json: bool) {
        if as_json { terminal::json(&self.fields) } else { terminal::result(self.line) }
    }
}
