//! cuBLASLt or hipBLASLt as the peer, for plain and block-scaled products.

mod api;
mod block_scales;
mod dialect;

use std::ffi::c_int;

pub(super) use api::untyped;
use api::{Api, Object, call};
use block_scales::BlockScales;
pub(super) use dialect::{CUBLAS, Dialect, HIPBLAS};
use itertools::Itertools;

use crate::engine::timing::{self, Timer};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::ElementType::U8;
use crate::ops::gemm::problem::{Canonical, Operands, Problem, View};
use crate::ops::gemm::reference;
use crate::runtime::{Buffer, Device, DeviceName, Stream};
use crate::verify::Verifier;

const CHOICES: usize = 8;

/// Sets one attribute of an object.
macro_rules! set {
    ($api:expr, $function:ident($object:expr, $attribute:expr, $value:expr)) => {
        call!($api, $function($object.0, $attribute, untyped(&$value), size_of_val(&$value)))
    };
}

/// The library is column-major, so it is given the transposed problem: our B is its A.
pub(super) struct BlasLt {
    api: &'static Api,
    problem: Canonical,
    handle: Object,
    operation: Object,
    /// Of its A, B and D.
    layouts: [Object; 3],
    algorithms: Vec<Vec<u64>>,
    workspace: Buffer,
    scales: Option<BlockScales>,
}

impl BlasLt {
    /// `None` if the library does not take the problem.
    pub(super) fn new(device: &Device, problem: &Problem) -> Result<Option<Self>> {
        let problem = problem.canonical()?;
        let (DeviceName::Gpu(backend, _), false) = (device.name(), problem.has_epilogue()) else {
            let rule = "the peers are cuBLASLt and hipBLASLt, for plain products on a GPU; leave out --against";
            return Err(Error::invalid(format!("a benchmark on {}", device.name()), rule));
        };
        Self::through(Api::of(backend)?, device, problem)
    }

    /// The same for a product that is plain but for its alpha.
    pub(super) fn scaled(device: &Device, problem: &Problem) -> Result<Option<Self>> {
        let (peer, problem) = (Self::new(device, &problem.alpha(1.0))?, problem.canonical()?);
        Ok(peer.map(|peer| Self { problem, ..peer }))
    }

    fn through(api: &'static Api, device: &Device, problem: Canonical) -> Result<Option<Self>> {
        let (dialect, input) = (api.dialect, problem.a.element);
        let types = [input, problem.d.element, input.accumulator()].map(|it| dialect.data_type(it));
        let ([Some(input_type), Some(output_type), Some(scale_type)], 1..) =
            (types, problem.a.span().min(problem.d.span()))
        else {
            return Ok(None);
        };
        let mut peer = Self {
            api,
            problem,
            handle: Object::new(api.Destroy),
            operation: Object::new(api.MatmulDescDestroy),
            layouts: [
                layout(api, problem.b, input_type)?,
                layout(api, problem.a, input_type)?,
                layout(api, problem.d, output_type)?,
            ],
            algorithms: Vec::new(),
            workspace: device.zeros(U8, api.dialect.workspace_bytes)?,
            scales: BlockScales::new(dialect, device, &problem)?,
        };
        if problem.scales_along_k() && peer.scales.is_none() {
            return Ok(None);
        }
        let compute_type = dialect.compute_type(input);
        // SAFETY: each pointer is to a live value, and each attribute has its documented type.
        unsafe {
            call!(api, Create(&mut peer.handle.0))?;
            call!(api, MatmulDescCreate(&mut peer.operation.0, compute_type, scale_type))?;
            for (attribute, view) in dialect.transposes.into_iter().zip([problem.b, problem.a]) {
                let operation = dialect.operations[usize::from(view.layout == Layout::ColMajor)];
                set!(api, MatmulDescSetAttribute(peer.operation, attribute, operation))?;
            }
            for ([of_pointer, of_mode], address, mode) in
                peer.scales.iter().flat_map(BlockScales::attributes)
            {
                set!(api, MatmulDescSetAttribute(peer.operation, of_pointer, address))?;
                set!(api, MatmulDescSetAttribute(peer.operation, of_mode, mode))?;
            }
        }
        peer.algorithms = peer.heuristics()?;
        Ok((!peer.algorithms.is_empty()).then_some(peer))
    }

    fn heuristics(&self) -> Result<Vec<Vec<u64>>> {
        let (api, [a, b, d]) = (self.api, self.layouts.each_ref().map(|layout| layout.0));
        // A result is the algorithm, a word for its workspace, one that starts with its status, and
        // two that are reserved.
        let words = api.dialect.algorithm_words;
        let (mut found, mut count) = (vec![0u64; CHOICES * (words + 4)], 0);
        let mut preference = Object::new(api.MatmulPreferenceDestroy);
        // SAFETY: the objects are live, the attribute has its documented type, and there is room
        // for `CHOICES` results.
        let status = unsafe {
            call!(api, MatmulPreferenceCreate(&mut preference.0))?;
            let attribute = api.dialect.most_workspace;
            set!(
                api,
                MatmulPreferenceSetAttribute(preference, attribute, api.dialect.workspace_bytes)
            )?;
            (api.MatmulAlgoGetHeuristic)(
                self.handle.0,
                self.operation.0,
                a,
                b,
                d,
                d,
                preference.0,
                CHOICES as c_int,
                found.as_mut_ptr(),
                &mut count,
            )
        };
        let results = found.chunks(words + 4).take(if status == 0 { count as usize } else { 0 });
        let usable = results.filter(|result| result[words + 1] as u32 == 0);
        Ok(usable.map(|result| result[..words].to_vec()).collect())
    }

    pub(super) fn name(&self) -> &'static str {
        self.api.dialect.name
    }

    /// Takes in the scales of `operands`, and keeps as choice 0 the fastest that gives `product` rightly.
    /// Some of cuBLASLt's do not, since they add the parts of K in D's type.
    pub(super) fn keep_fastest(
        &mut self,
        product: &Problem,
        operands: &Operands<Buffer>,
        timer: &mut Timer,
        d: &mut Buffer,
    ) -> Result<()> {
        self.scales.iter_mut().try_for_each(|it| it.fill(&self.problem, operands))?;
        let times = timer.race(
            self.algorithms.len(),
            timing::CHOOSING,
            || (),
            |choice, stream| self.run(choice, stream, &operands.a, &operands.b, d),
        )?;
        let by_time =
            |left: &usize, right: &usize| times[*left].device.total_cmp(&times[*right].device);
        let (product, slices) = (product.canonical()?, operands.map(Buffer::whole));
        let verifier = Verifier::of(d.device().target(), true, product.a.element)
            .with_coarse_sums(product.coarse_sums);
        let mut verdict = Ok(());
        for choice in (0..times.len()).sorted_by(by_time) {
            d.fill_bytes(0xFF)?;
            self.run(choice, &timer.stream, &operands.a, &operands.b, d)?;
            verdict =
                reference::check(&verifier, &product, &slices, &[(self.name(), d.whole())], false);
            if !matches!(verdict, Err(Error::WrongResult { .. })) {
                self.algorithms = vec![self.algorithms.swap_remove(choice)];
                break;
            }
        }
        verdict
    }

    /// The buffers are those of a plan for the same problem.
    pub(super) fn run(
        &mut self,
        choice: usize,
        stream: &Stream,
        a: &Buffer,
        b: &Buffer,
        d: &mut Buffer,
    ) -> Result<()> {
        let (a, b) = if self.problem.swapped { (b, a) } else { (a, b) };
        let (alpha, zero) = (self.problem.a.element.accumulator().encode(self.problem.alpha), 0);
        let ([layout_b, layout_a, layout_d], d) =
            (self.layouts.each_ref().map(|layout| layout.0), d.address_mut());
        // SAFETY: the layouts describe these buffers, and the scalars' low bytes hold the scale type.
        unsafe {
            call!(
                self.api,
                Matmul(
                    self.handle.0,
                    self.operation.0,
                    &alpha,
                    b.address(),
                    layout_b,
                    a.address(),
                    layout_a,
                    &zero,
                    d,
                    layout_d,
                    d,
                    layout_d,
                    self.algorithms[choice].as_ptr(),
                    self.workspace.address_mut(),
                    self.workspace.size_bytes(),
                    stream.as_raw(),
                )
            )
        }
    }
}

/// `view`'s memory as a column-major matrix whose columns are its lines.
fn layout(api: &Api, view: View, element: c_int) -> Result<Object> {
    let mut layout = Object::new(api.MatrixLayoutDestroy);
    let (length, lines) = (view.line_length() as u64, view.lines() as u64);
    let (count, stride) = (view.batches as i32, view.batch_stride as i64);
    // SAFETY: the pointer is to a live handle, and each attribute has its documented type.
    unsafe {
        call!(api, MatrixLayoutCreate(&mut layout.0, element, length, lines, view.stride as i64))?;
        if view.batches > 1 {
            set!(api, MatrixLayoutSetAttribute(layout, api.dialect.batch_count, count))?;
            set!(api, MatrixLayoutSetAttribute(layout, api.dialect.batch_stride, stride))?;
        }
    }
    Ok(layout)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::ElementType::*;
    use crate::ops::gemm::{Plan, Trial};
    use crate::{Data, Shape};

    /// The mock multiplies in host memory, so it is given the buffers of `cpu`.
    #[test]
    fn hipblaslt_is_asked_for_the_product_that_the_problem_states() {
        let folder = tempfile::tempdir().unwrap();
        let (mock, mut compiler) = (folder.path().join("mock.so"), Command::new("g++"));
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/dispatch/mock_hipblaslt.cpp");
        // `CPATH` and `WAVEMMA_REAL_HEADERS` have it built against AMD's own declarations.
        compiler.args(std::env::var_os("WAVEMMA_REAL_HEADERS").map(|_| "-DREAL_HEADERS"));
        assert!(
            compiler
                .args(["-shared", "-fPIC", source, "-o"])
                .arg(&mock)
                .status()
                .unwrap()
                .success()
        );
        let api = Box::leak(Box::new(api::bind(&dialect::HIPBLAS, &mock).unwrap()));
        let device = Device::open("cpu").unwrap();
        let peer = |problem: Problem| BlasLt::through(api, &device, problem.canonical().unwrap());

        let types = [F64, F32, Tf32, F16, Bf16, I8, E4M3, E5M2, E4M3Fnuz, E5M2Fnuz];
        for (input, bits) in types.into_iter().flat_map(|it| (0..8).map(move |bits| (it, bits))) {
            let layouts = [1, 2, 4]
                .map(|bit| [Layout::RowMajor, Layout::ColMajor][usize::from(bits & bit > 0)]);
            let problem = Problem::new(Shape::new(5, 6, 7), input)
                .layouts(layouts)
                .strides([8, 9, 10])
                .batches(1 + bits % 3);
            let (plan, mut peer) =
                (Plan::new(&device, problem).unwrap(), peer(problem).unwrap().unwrap());
            assert_eq!(peer.algorithms.len(), 2, "the mock offers three, one of them failed");
            let (trial, mut d) =
                (Trial::new(&plan, Data::SmallIntegers).unwrap(), plan.output_buffer().unwrap());
            let mut choice = 1;
            if (input, bits) == (F32, 0) {
                peer.keep_fastest(&problem, &trial, &mut Timer::new(&device).unwrap(), &mut d)
                    .unwrap();
                d.fill_bytes(0xFF).unwrap();
                choice = 0;
            }
            peer.run(choice, &device.stream().unwrap(), &trial.a, &trial.b, &mut d).unwrap();
            trial.check(&plan, &[(peer.name(), &d)]).unwrap();
        }
        let small = Shape::new(5, 6, 7);
        for refused in [Problem::new(small, U8), Problem::new(small, F16).output(Bf16)] {
            assert!(peer(refused).unwrap().is_none());
        }
    }
}
