//! A product as hipSPARSELt states it, and the plans that the process keeps for it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::structured;
use crate::array::shelf::{Key, Shelf};
use crate::catalogue::Shape;
use crate::engine::WORKSPACE_ALIGNMENT;
use crate::error::{Error, Result};
use crate::numeric::ElementType::{self, F32};
use crate::ops::gemm::problem::{Activation, Operand, Problem, Scales, View};
use crate::ops::gemm::{Plan, PlanBuilder};
use crate::runtime::Device;
use crate::threads::PerProcess;

/// As many as the original offers.
const MOST_CONFIGURATIONS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Product {
    /// op(A), op(B), C and D.
    pub views: [View; 4],
    pub sparse: Operand,
    pub activation: Activation,
    /// Its type, and its stride from batch to batch.
    pub bias: Option<(ElementType, usize)>,
    pub has_alpha_vector: bool,
    pub has_gate: bool,
}

/// A vector for each product of the batch: as the caller has it, and as a plan takes it.
pub(super) type Vectors = [View; 2];

/// The 2:4 operand, with K along its rows.
pub(super) fn structured_of([a, b, ..]: [View; 4], sparse: Operand) -> View {
    if sparse == Operand::A { a } else { b.transposed() }
}

impl Product {
    pub(super) fn structured(&self) -> View {
        structured_of(self.views, self.sparse)
    }

    fn vectors(&self, element: ElementType, count: usize, stride: usize) -> Vectors {
        let one = View { batches: count, ..View::row_major(element, 1, self.views[3].rows) };
        [stride, one.cols].map(|batch_stride| View {
            batch_stride: if count > 1 { batch_stride } else { 0 },
            ..one
        })
    }

    /// Each matrix of A has scales of its own, where hipSPARSELt has one vector for all.
    pub(super) fn alphas(&self) -> Option<Vectors> {
        self.has_alpha_vector.then(|| self.vectors(F32, self.views[0].matrices(), 0))
    }

    pub(super) fn biases(&self) -> Option<Vectors> {
        self.bias.map(|(element, stride)| {
            self.vectors(element, if stride > 0 { self.views[3].batches } else { 1 }, stride)
        })
    }

    fn problem(&self) -> Result<Problem> {
        let [a, b, _, d] = self.views;
        if self.views.iter().any(|view| view.batches != d.batches) {
            let counts = self.views.map(|view| view.batches);
            return Err(Error::invalid(
                "NUM_BATCHES",
                format!("A, B, C and D have one number, not {counts:?}"),
            ));
        }
        let views = [a, b, d];
        Ok(Problem::new(Shape::new(d.rows, d.cols, a.cols), a.element)
            .sparse(self.sparse)
            .output(d.element)
            .layouts(views.map(|view| view.layout))
            .strides(views.map(|view| view.stride))
            .batches(d.batches)
            .batch_strides(views.map(|view| view.batch_stride))
            .a_scales(self.has_alpha_vector.then_some(Scales::PER_CHANNEL))
            .bias(self.bias.is_some())
            .bias_per_row(true)
            .bias_per_batch(self.bias.is_some_and(|(_, stride)| stride > 0))
            .bias_element(self.bias.map_or(F32, |(element, _)| element))
            .activation(self.activation)
            .gate(self.has_gate)
            .residual(self.has_gate))
    }

    /// Plans it, unless that has been done.
    pub(super) fn prepared(&self, device: &Device) -> Result<Arc<Prepared>> {
        static SHELF: PerProcess<Mutex<Shelf<OnDevice, Prepared>>> = PerProcess::new();
        let shelf = || SHELF.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner);
        let key = OnDevice(*self, device.clone());
        let known = shelf().get(&key);
        known.map_or_else(|| Prepared::new(self, device).map(|made| shelf().put(&key, made)), Ok)
    }
}

#[derive(Clone)]
struct OnDevice(Product, Device);

impl Key for OnDevice {
    fn shape(&self) -> Shape {
        let [a, b, ..] = self.0.views;
        Shape::new(a.rows, b.cols, a.cols)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1.identity() == other.1.identity()
    }
}

/// Where each part of a workspace starts, if it has that part.
#[derive(Clone, Copy)]
pub(super) struct Offsets {
    pub packed: Option<usize>,
    pub alphas: Option<usize>,
    pub biases: Option<usize>,
    pub of_plan: Option<usize>,
}

/// Its configurations all fit in the first one's workspace, so that one query serves them all.
pub(super) struct Prepared {
    builder: PlanBuilder,
    pub first: Plan,
    names: OnceLock<Vec<String>>,
    others: [OnceLock<Plan>; MOST_CONFIGURATIONS],
    pub offsets: Offsets,
    /// With room to align its start.
    pub workspace_bytes: usize,
}

impl Prepared {
    fn new(product: &Product, device: &Device) -> Result<Self> {
        let builder = Plan::builder(device, product.problem()?).callers_workspace();
        let first = builder.clone().build()?;
        let mut end = 0usize;
        let mut take = |bytes: usize| {
            let start = end;
            end = end.saturating_add(bytes.next_multiple_of(WORKSPACE_ALIGNMENT));
            (bytes > 0).then_some(start)
        };
        let copied = |vectors: Option<Vectors>| {
            vectors
                .filter(|[given, taken]| given != taken)
                .map_or(0, |[_, it]| it.element.bytes(it.span() as usize) as usize)
        };
        let is_packed = structured::is_packed(product.structured(), device);
        let offsets = Offsets {
            packed: take(if is_packed { 0 } else { first.packed_bytes()? }),
            alphas: take(copied(product.alphas())),
            biases: take(copied(product.biases())),
            of_plan: take(first.workspace_bytes()),
        };
        Ok(Self {
            builder: builder.workspace_limit(first.workspace_bytes()),
            first,
            names: OnceLock::new(),
            others: Default::default(),
            offsets,
            workspace_bytes: if end > 0 { end.saturating_add(WORKSPACE_ALIGNMENT) } else { 0 },
        })
    }

    /// The kernels, by their ids.
    pub(super) fn names(&self) -> &[String] {
        self.names.get_or_init(|| {
            let own = self.first.kernel_name();
            let others =
                self.builder.candidates().unwrap_or_default().into_iter().filter(|it| *it != own);
            [own.clone()].into_iter().chain(others).take(MOST_CONFIGURATIONS).collect()
        })
    }

    /// An id may have been checked before the product's last attribute was set. One past the last is the first.
    pub(super) fn plan(&self, id: usize) -> Result<&Plan> {
        let Some(name) = (id > 0).then(|| self.names().get(id)).flatten() else {
            return Ok(&self.first);
        };
        if let Some(known) = self.others[id].get() {
            return Ok(known);
        }
        let plan = self.builder.clone().kernel(name).build()?;
        Ok(self.others[id].get_or_init(|| plan))
    }
}
