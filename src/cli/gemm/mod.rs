mod grouped;
mod list;
mod quantized;

use crate::quantized::{Format, Loaded, Weights};
use crate::sparse::{self, CompressedMatrix, Operand};
use crate::{
    Activation, Buffer, Data, Device, ElementType, Inputs, Layout, Matrix, MatrixFile, Plan,
    Problem, Shape,
};
use quantized::check_depth;
use serde_json::json;

use super::options::{Placement, element_type, layouts, refuse_flags};
use super::{Failure, Outcome, terminal};

const EXAMPLES: &str = "Examples:
  wavemma gemm x.npy model.safetensors:dense.weight --transpose-b --dtype f16 -o d.npy --verify
  wavemma gemm x.npy compressed.safetensors --transpose-b -o d.npy
  wavemma gemm x.npy model.safetensors:mlp.up_proj --transpose-b -o d.npy
  wavemma gemm x.npy model.gguf:blk.0.ffn_up.weight --transpose-b -o d.npy
  wavemma gemm x.npy experts.npy --offsets ends.npy -o d.npy
  wavemma gemm a.npy b.npy -o d.npy --also a2.npy b2.npy d2.npy
  wavemma gemm --size 256x256x256 --dtype bf16 --device emu:gfx942";

/// Compute D = activation(alpha * A * B + beta * C + bias)
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Gemm {
    /// FILE.npy, FILE.safetensors:TENSOR, FILE.gguf:TENSOR, or a compressed 2:4 FILE.safetensors
    #[arg(required_unless_present = "size", requires = "b")]
    a: Option<MatrixFile>,

    /// The same, or CHECKPOINT:LAYER. A compressed or quantised one has K along its rows, so pass --transpose-b
    b: Option<MatrixFile>,

    /// Write D to FILE.npy or FILE.safetensors[:TENSOR]
    #[arg(short, long, value_name = "D")]
    output: Option<MatrixFile>,

    /// Use the transpose of the first file
    #[arg(long)]
    transpose_a: bool,

    /// Use the transpose of the second file, as for a linear layer's weights
    #[arg(long)]
    transpose_b: bool,

    /// A vector with the row at which each group of A's rows ends. B is then groups x K x N, or with
    /// --transpose-b groups x N x K, and the bias may be groups x N
    #[arg(long, value_name = "ENDS", conflicts_with_all = ["size", "bias_per_row"])]
    offsets: Option<MatrixFile>,

    /// One more product, of any size, in the same launch. It may be given many times
    #[arg(long, num_args = 3, value_names = ["A", "B", "D"], requires = "output", conflicts_with_all = ["offsets", "weights", "dynamic", "c", "beta", "bias", "kernel"])]
    also: Vec<MatrixFile>,

    /// Round B, a linear layer's floats, to this format first: int4, uint4, i8, fp8, mxfp4 or nvfp4
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["size", "offsets"])]
    weights: Option<Format>,

    /// With quantised weights: round each row of A to int8, mxfp8, mxfp4 or nvfp4 within the product
    #[arg(long, conflicts_with = "size", value_name = "TYPE")]
    dynamic: Option<crate::quantized::Dynamic>,

    /// A matrix of D's shape to add
    #[arg(long)]
    c: Option<MatrixFile>,

    /// The factor of the product
    #[arg(long, value_name = "X", default_value_t = 1.0)]
    alpha: f64,

    /// The factor of C [default: 1 with --c, else 0]
    #[arg(long, value_name = "X")]
    beta: Option<f64>,

    /// A vector with one value for each column of D
    #[arg(long, value_name = "V")]
    bias: Option<MatrixFile>,

    /// The bias has one value for each row of D instead
    #[arg(long, requires = "bias")]
    bias_per_row: bool,

    /// none, relu, gelu, gelu_erf, silu, tanh, sigmoid, abs, clamp:LOW:HIGH, leaky_relu:SLOPE,
    /// relu:THRESHOLD:UPPER, gelu:FACTOR or tanh:INNER:OUTER
    #[arg(long, value_name = "NAME", default_value = "none")]
    activation: Activation,

    /// Convert A and B to this type, unless that destroys their values [default: their own, or f64 for
    /// integers of more than 8 bits; f16 with --size]
    #[arg(long, value_name = "TYPE")]
    dtype: Option<String>,

    /// D's type [default: the accumulator's: f32, f64 or i32]
    #[arg(long, value_name = "TYPE")]
    out_dtype: Option<String>,

    /// Check every element, and the kernel bit for bit on small integers
    #[arg(long)]
    verify: bool,

    /// Multiply random data of this size instead of files; always verified
    #[arg(long, value_name = "MxNxK", conflicts_with_all = ["a", "output", "transpose_a", "transpose_b", "c", "bias"])]
    size: Option<Shape>,

    /// With --size: r or c for each of A, B and D [default: rcr]
    #[arg(long, value_parser = layouts, conflicts_with = "a")]
    layout: Option<[Layout; 3]>,

    /// With --size: how many products [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "a")]
    batch: Option<usize>,

    /// With --size: B is 2:4
    #[arg(long, conflicts_with = "a")]
    sparse: bool,

    #[command(flatten)]
    placement: Placement,

    /// Report as JSON
    #[arg(long)]
    json: bool,
}

/// An operand as a dense matrix, and as its file has it if that is compressed.
fn load(
    file: &MatrixFile,
    element: Option<ElementType>,
    transpose: bool,
) -> crate::Result<(Matrix, Option<CompressedMatrix>)> {
    let mut compressed = file.is_compressed().then(|| file.load_compressed()).transpose()?;
    if let Some((matrix, element)) = compressed.as_mut().zip(element) {
        let values = matrix.values().converted(element)?;
        *matrix = CompressedMatrix::from_parts(matrix.cols(), values, matrix.indices().clone())?;
    }
    let dense = compressed.as_ref().map_or_else(|| file.load(element), sparse::expand)?;
    Ok((if transpose { dense.transposed() } else { dense }, compressed))
}

/// What [`load`] will give, from the file's header. Sizes that do not fit are refused before
/// gigabytes have been read.
fn outline(
    file: &MatrixFile,
    element: Option<ElementType>,
    transpose: bool,
) -> crate::Result<(ElementType, [usize; 2])> {
    let (own, [rows, cols]) = file.outline()?;
    if !file.is_compressed() {
        file.check_unscaled()?;
    }
    Ok((element.unwrap_or(own), if transpose { [cols, rows] } else { [rows, cols] }))
}

/// f64, if a file holds integers that no kernel takes; both are then read as that.
fn common_type(files: [&MatrixFile; 2]) -> crate::Result<Option<ElementType>> {
    let mut dense = files.into_iter().filter(|file| !file.is_compressed());
    let is_wide = dense
        .try_fold(false, |any, file| Ok::<_, crate::Error>(any || file.is_of_wide_integers()?))?;
    Ok(is_wide.then_some(ElementType::F64))
}

/// Refuses a matrix that is not `rows` x `cols`.
fn check_size(
    name: &str,
    [found_rows, found_cols]: [usize; 2],
    [rows, cols]: [usize; 2],
    Shape { m, n, .. }: Shape,
) -> Outcome {
    match (found_rows, found_cols) == (rows, cols) {
        true => Ok(()),
        false => Err(Failure::Usage(format!(
            "{name} is {found_rows} x {found_cols}, but must be {rows} x {cols}, since D is {m} x {n}"
        ))),
    }
}

impl Gemm {
    pub fn run(mut self) -> Outcome {
        let device = self.placement.open()?;
        let named = |name: &Option<String>| {
            name.as_ref().map(|name| element_type(name, device.target())).transpose()
        };
        let (input, output) = (named(&self.dtype)?, named(&self.out_dtype)?);
        if let (Some(a), Some(b), Some(d), false) =
            (&self.a, &self.b, &self.output, self.also.is_empty())
        {
            let others = self.also.as_chunks().0.iter().map(<[_; 3]>::each_ref);
            return self.in_list(
                &device,
                &Vec::from_iter([[a, b, d]].into_iter().chain(others)),
                input,
                output,
            );
        }
        if let Some((weights, a)) = self.quantized_b()?.zip(self.a.as_ref()) {
            return self.by_weights(device, (a, weights), input, output);
        }
        refuse_flags([("--dynamic", self.dynamic.is_some())], "quantised weights")?;
        if let (Some(a), Some(b), Some(offsets)) = (&self.a, &self.b, &self.offsets) {
            return self.in_groups(device, [a, b, offsets], input, output);
        }
        let (plan, output) = match (self.size, self.a.as_ref().zip(self.b.as_ref())) {
            (Some(shape), _) => (self.on_random_data(&device, shape, input, output)?, None),
            (_, Some((a, b))) => {
                self.on_files(&device, [a, b], input, output).map(|(plan, it)| (plan, Some(it)))?
            }
            _ => return Err(Failure::Usage("name A and B, or pass --size".to_owned())),
        };
        let problem = plan.problem().output(output.unwrap_or(plan.problem().output_type()));
        self.report(plan.device(), &problem, (None, None), &plan.kernel_name());
        Ok(())
    }

    /// B, if it is quantised or is to be. Otherwise its name is made that of its tensor.
    fn quantized_b(&mut self) -> Outcome<Option<Weights>> {
        let Some(file) = self.b.as_mut().filter(|file| !file.is_compressed()) else {
            return refuse_flags([("--weights", self.weights.is_some())], "a dense B")
                .map(|()| None);
        };
        match file.load_weights()? {
            Loaded::Quantized(weights) => {
                refuse_flags([("--weights", self.weights.is_some())], "a B of floats")
                    .map(|()| Some(weights))
            }
            Loaded::Plain(tensor) => {
                *file = tensor;
                let Some(format) = self.weights else { return Ok(None) };
                let (_, sizes) = outline(file, None, false)?;
                self.a.iter().try_for_each(|a| check_depth(a, self.transpose_a, sizes))?;
                Ok(Some(Weights::quantize(&load(file, None, false)?.0, format)?))
            }
        }
    }

    fn with_epilogue(&self, problem: Problem, output: Option<ElementType>) -> Problem {
        let beta = self.beta.unwrap_or(if self.c.is_some() { 1.0 } else { 0.0 });
        let problem = problem.output(output.unwrap_or(problem.output_type()));
        let problem = problem.bias(self.bias.is_some()).bias_per_row(self.bias_per_row);
        problem.alpha(self.alpha).beta(beta).activation(self.activation)
    }

    fn on_random_data(
        &self,
        device: &Device,
        shape: Shape,
        input: Option<ElementType>,
        output: Option<ElementType>,
    ) -> Outcome<Plan> {
        let layouts = self.layout.unwrap_or([Layout::RowMajor, Layout::ColMajor, Layout::RowMajor]);
        let problem = Problem::new(shape, input.unwrap_or(ElementType::F16))
            .layouts(layouts)
            .batches(self.batch.unwrap_or(1));
        let problem = if self.sparse { problem.sparse(Operand::B) } else { problem };
        let plan = self.placement.plan(device, self.with_epilogue(problem, output))?;
        plan.self_test(Data::SmallIntegers)?;
        plan.self_test(Data::Random)?;
        Ok(plan)
    }

    /// The problem to run in the place of `asked`. Its D is wider if C has more than D's type
    /// holds, or if an integer or 8-bit result might overflow unseen; D is then rounded on the host.
    fn widened(&self, asked: Problem) -> Outcome<Problem> {
        let (own, Shape { m, n, .. }) = (asked.output_type(), asked.shape());
        let has_epilogue = self.alpha != 1.0
            || self.c.is_some()
            || self.bias.is_some()
            || self.activation != Activation::None;
        let may_overflow =
            own.bits() == 8 || own.is_integer() && (has_epilogue || asked.may_exceed_i32());
        self.output.iter().try_for_each(|file| file.check_savable(own))?;
        let c = self.c.as_ref().map(|file| outline(file, None, false)).transpose()?;
        c.iter().try_for_each(|(_, sizes)| check_size("C", *sizes, [m, n], asked.shape()))?;
        let is_widened = may_overflow || c.is_some_and(|(c_type, _)| c_type != own);
        Ok(if is_widened { asked.output(asked.bias_type()) } else { asked })
    }

    fn upload_c(&self, device: &Device, problem: Problem) -> crate::Result<Option<Buffer>> {
        let load = |file: &MatrixFile| file.load(Some(problem.output_type()));
        let upload = |c: Matrix| device.upload_matrix(&c.into_layout(Layout::RowMajor)?);
        self.c.as_ref().map(|file| upload(load(file)?)).transpose()
    }

    fn load_bias(&self, file: &MatrixFile, problem: Problem) -> Outcome<Matrix> {
        let Shape { m, n, .. } = problem.shape();
        if !self.bias_per_row && m > 1 && file.shape()? == [m as u64, 1] {
            return Err(Failure::Usage(format!(
                "the bias is a column of {m}, one for each row of D; pass --bias-per-row, or save it as a row to add it by column"
            )));
        }
        file.check_unscaled()?;
        let bias = file.load_vector(Some(problem.bias_type()))?;
        let length = if self.bias_per_row { m } else { n };
        check_size("the bias", [1, bias.cols()], [1, length], problem.shape()).map(|()| bias)
    }

    fn check_beta(&self) -> Outcome {
        match self.c.is_none() && self.beta.is_some_and(|beta| beta != 0.0) {
            true => Err(Failure::Usage("--beta multiplies C; pass --c too".to_owned())),
            false => Ok(()),
        }
    }

    /// Gives the plan that ran, and D's type.
    fn on_files(
        &self,
        device: &Device,
        files: [&MatrixFile; 2],
        input: Option<ElementType>,
        output: Option<ElementType>,
    ) -> Outcome<(Plan, ElementType)> {
        self.check_beta()?;
        let input = input.map_or_else(|| common_type(files), |named| Ok(Some(named)))?;
        let (a_type, a_sizes) = outline(files[0], input, self.transpose_a)?;
        let (b_type, b_sizes) = outline(files[1], input, self.transpose_b)?;
        let asked = Problem::of_sizes([a_type, b_type], [a_sizes, b_sizes])?;
        let asked = self.with_epilogue(asked, output);
        asked.lengths()?;
        let problem = self.widened(asked)?;
        let bias = self.bias.as_ref().map(|file| self.load_bias(file, problem)).transpose()?;

        let (a, compressed_a) = load(files[0], input, self.transpose_a)?;
        let (b, compressed_b) = load(files[1], input, self.transpose_b)?;
        let problem = problem.layouts([a.layout(), b.layout(), Layout::RowMajor]);
        let compressed = self.sparse_operand(device, compressed_a, compressed_b);
        let problem = compressed.as_ref().map_or(problem, |(operand, _)| problem.sparse(*operand));
        let plan = self.placement.plan(device, problem)?;
        // A plain product of integers is checked bit for bit on its own data.
        let is_exact = problem
            .canonical()
            .is_ok_and(|it| !it.has_epilogue() && it.d.element == ElementType::I32);
        if self.verify && !is_exact {
            plan.self_test(Data::SmallIntegers)?;
        }
        // Each matrix is dropped as soon as it is on the device, which may be host memory too.
        let upload = |matrix: Matrix| -> crate::Result<Buffer> { device.upload_matrix(&matrix) };
        // Only verifying reads the expanded copy of a compressed operand.
        let unread = compressed.as_ref().map(|(operand, _)| *operand).filter(|_| !self.verify);
        let place = |operand, matrix: Matrix| match unread == Some(operand) {
            true => device.zeros(matrix.element_type(), 0),
            false => upload(matrix),
        };
        let (a, b) = (place(Operand::A, a)?, place(Operand::B, b)?);
        let (c, bias) = (self.upload_c(device, problem)?, bias.map(upload).transpose()?);
        let (inputs, mut d) =
            (Inputs::new(&a, &b).c(c.as_ref()).bias(bias.as_ref()), plan.output_buffer()?);
        let stream = device.stream()?;
        match compressed {
            Some((operand, matrix)) => {
                let weights = plan.pack_compressed(&[matrix])?;
                let packed = Inputs::packed(if operand == Operand::A { &b } else { &a }, &weights);
                plan.run(&stream, packed.c(c.as_ref()).bias(bias.as_ref()), &mut d)?
            }
            None => plan.run(&stream, inputs, &mut d)?,
        }
        stream.synchronize()?;
        if self.verify {
            plan.verify(inputs, &d)?;
        }
        self.keep(&d, asked)?;
        Ok((plan, asked.output_type()))
    }

    /// Writes D, as it was `asked` for, if there is a file to write.
    fn keep(&self, d: &Buffer, asked: Problem) -> Outcome {
        let Shape { m, n, .. } = asked.shape();
        match &self.output {
            Some(file) => {
                file.save(d.to_matrix(m, n, Layout::RowMajor)?.rounded(asked.output_type())?)?
            }
            None if !self.verify => terminal::note("D was not kept; pass -o FILE to write it"),
            None => {}
        }
        Ok(())
    }

    /// The operand that is multiplied in its compressed form, if one can be.
    fn sparse_operand(
        &self,
        device: &Device,
        a: Option<CompressedMatrix>,
        b: Option<CompressedMatrix>,
    ) -> Option<(Operand, CompressedMatrix)> {
        let sides = [(Operand::B, b, self.transpose_b), (Operand::A, a, !self.transpose_a)];
        sides.into_iter().find_map(|(operand, matrix, runs_along_k)| {
            let matrix = matrix?;
            let why = match (runs_along_k, matrix.element_type().bits()) {
                _ if device.target().is_none() => "cpu has no sparse instructions",
                (true, ..=16) => return Some((operand, matrix)),
                (true, _) => "only types of 8 or 16 bits are multiplied compressed; see --dtype",
                _ => "its groups of four do not run along K; see --transpose-a and --transpose-b",
            };
            terminal::note(format_args!("{operand} was expanded: {why}"));
            None
        })
    }

    fn report(
        &self,
        device: &Device,
        problem: &Problem,
        kind: (Option<usize>, Option<Format>),
        kernel: &str,
    ) {
        self.report_into(self.output.as_ref(), device, problem, kind, kernel);
    }

    fn report_into(
        &self,
        file: Option<&MatrixFile>,
        device: &Device,
        problem: &Problem,
        (groups, weights): (Option<usize>, Option<Format>),
        kernel: &str,
    ) {
        let (device, shape) = (device.to_string(), problem.shape());
        let (input, output) = (problem.input_type(), problem.output_type());
        let (verified, file) =
            (self.verify || self.size.is_some(), file.map(MatrixFile::to_string));
        if self.json {
            return terminal::json(&json!({
                "m": shape.m, "n": shape.n, "k": shape.k, "batch": self.batch.unwrap_or(1), "dtype": input,
                "out_dtype": output, "kernel": kernel, "device": device, "verified": verified, "output": file,
                "sparse": problem.sparse_operand().map(|operand| operand.to_string()), "groups": groups,
                "weights": weights.map(|format| format.to_string()),
            }));
        }
        let batch = self.batch.map(|count| format!("{count} x ")).unwrap_or_default();
        let verified = if verified { ", verified" } else { "" };
        let sparse = problem.sparse_operand().map(|it| format!(", {it} 2:4,")).unwrap_or_default();
        let groups = groups.map(|count| format!(" in {count} groups")).unwrap_or_default();
        let by = weights.map(|format| format!(" by {format}")).unwrap_or_default();
        let written = file.map(|file| format!(", written to {file}")).unwrap_or_default();
        terminal::result(format_args!(
            "{batch}{shape}{groups} {input}{by} -> {output}{sparse} on {device} with {kernel}{verified}{written}"
        ));
    }
}
