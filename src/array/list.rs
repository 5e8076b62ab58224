//! Unrelated products of arrays, in [one launch](ListPlan).

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::shelf::{Key, Shelf};
use super::staging::Staging;
use super::strided::Strided;
use super::{Array, Matmul};
use crate::catalogue::Shape;
use crate::error::{Error, ErrorKind, Result};
use crate::layout::Layout::{self, ColMajor, RowMajor};
use crate::ops::gemm::problem::Problem;
use crate::ops::grouped::ListPlan;
use crate::runtime::{Device, MemoryMut, SliceMut, Stream};
use crate::threads::PerProcess;

/// All that the plan of a [`Job`] depends on. It borrows no array.
#[derive(Clone, Debug)]
pub struct Recipe {
    device: Device,
    /// There is at least one.
    problems: Arc<[Problem]>,
}

impl Key for Recipe {
    fn shape(&self) -> Shape {
        self.problems[0].shape()
    }

    fn is_same(&self, other: &Self) -> bool {
        (&self.problems, self.device.identity()) == (&other.problems, other.device.identity())
    }
}

fn shelf() -> MutexGuard<'static, Shelf<Recipe, ListPlan>> {
    static SHELF: PerProcess<Mutex<Shelf<Recipe, ListPlan>>> = PerProcess::new();
    SHELF.get(Mutex::default).lock().unwrap_or_else(PoisonError::into_inner)
}

impl Recipe {
    /// Where it runs.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Its plan, if that has been made.
    pub fn known_plan(&self) -> Option<Arc<ListPlan>> {
        shelf().get(self)
    }

    /// Its plan. A new one may have to be compiled, and waits for the device while it uploads the sizes.
    pub fn plan(&self) -> Result<Arc<ListPlan>> {
        let make = || ListPlan::new(&self.device, &self.problems).map(|it| shelf().put(self, it));
        self.known_plan().map_or_else(make, Ok)
    }
}

/// Products of matrices, each with the place for its result.
#[derive(Debug)]
pub struct Job<'a> {
    device: &'a Device,
    recipe: Recipe,
    /// Each one's A, B and D.
    parts: Vec<[Strided; 3]>,
    staging: Staging,
}

/// Refuses what only a product by itself can do.
fn check_is_plain(product: &Matmul<'_>) -> Result<()> {
    let [a, b] = [product.a, product.b];
    let texts = [("kernel", product.kernel), ("expression", product.expression)];
    let mut extras = product
        .inputs()
        .skip(2)
        .map(|it| it.0)
        .chain(texts.into_iter().filter_map(|(name, text)| text.map(|_| name)));
    if let Some(name) = extras.next() {
        return Err(Error::invalid(name, "a list does not take it; multiply each pair by itself"));
    } else if [a, b].iter().any(|it| it.elements.axes.len() != 2 || it.is_compressed) {
        let rule = format!(
            "their shapes are {:?} and {:?}, but a list takes dense matrices of two axes",
            a.shape(),
            b.shape()
        );
        return Err(Error::invalid("a and b", rule));
    }
    Ok(())
}

impl<'a> Job<'a> {
    /// The products are on one device, and differ only in their arrays, which have the same types. They take alpha and an
    /// activation. Nothing is written yet.
    pub fn new(products: &[(Matmul<'a>, &'a Array<'a>)]) -> Result<Self> {
        let Some((first, _)) = products.first() else {
            return Err(Error::invalid("the list", "it is empty; give it a pair"));
        };
        let (device, mut staging) = (first.device, Staging::on(first.device));
        let (mut problems, mut parts, mut layouts) = (Vec::new(), Vec::new(), None);
        for (index, (product, out)) in products.iter().enumerate() {
            let mut add = || {
                check_is_plain(product)?;
                device.check_owns("its device", product.device)?;
                product.check(out, &product.sizes()?)?;
                let [a, b, d] = [product.a, product.b, out].map(|it| it.elements.clone());
                let own = |part: &Strided, usual| part.layout(usual).map_or(usual, |it| it.0);
                let wanted: [Layout; 3] =
                    *layouts.get_or_insert([own(&a, RowMajor), own(&b, ColMajor), RowMajor]);
                let mut place = |part: Strided, side: usize| {
                    let copy = part.packed(part.dtype, wanted[side], |_| false);
                    match side {
                        _ if staging.can_read(&part)
                            && own(&part, wanted[side]) == wanted[side] =>
                        {
                            part
                        }
                        2 => staging.output(copy, part),
                        _ => staging.input(part, copy),
                    }
                };
                let placed = [place(a, 0), place(b, 1), place(d, 2)];
                let ([m, k], [_, n]) = (placed[0].matrix(), placed[1].matrix());
                let strides = [0, 1, 2]
                    .map(|side| placed[side].layout(wanted[side]).expect("it was made so").1);
                let problem = product
                    .problem(
                        Shape::new(m.size, n.size, k.size),
                        placed.each_ref().map(Strided::element),
                        [None; 2],
                    )?
                    .layouts(wanted)
                    .strides(strides)
                    .starting_at(placed.each_ref().map(|it| it.address));
                problem.lengths()?;
                product.check_sums_fit(&problem).map(|()| (problem, placed))
            };
            let (problem, placed) = add().map_err(|error| match error.kind() {
                ErrorKind::Invalid => Error::invalid(format!("pair {index}"), error.to_string()),
                ErrorKind::Unsupported => {
                    Error::refused(format!("pair {index}"), error.to_string())
                }
                _ => error,
            })?;
            problems.push(problem);
            parts.push(placed);
        }
        Ok(Self {
            device,
            recipe: Recipe { device: device.clone(), problems: problems.into() },
            parts,
            staging,
        })
    }

    /// What its plan is made from.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// The memory that a run needs from its caller, where the arrays are.
    pub fn workspace_bytes(&self) -> usize {
        self.staging.workspace_bytes(0)
    }

    /// Queues the products on `stream`, and waits for nothing. `plan` is its recipe's.
    pub fn run(
        &self,
        plan: &ListPlan,
        stream: &Stream,
        workspace: &mut impl MemoryMut,
    ) -> Result<()> {
        self.staging.around(stream, (workspace, 0), |start, _| {
            let (mut pairs, mut results) = (Vec::new(), Vec::new());
            for parts in &self.parts {
                // SAFETY: each is a part of an array or of the workspace. A result may be written, and the plan
                // refuses one that overlaps any other part.
                unsafe {
                    let [a, b, d] =
                        parts.each_ref().map(|it| it.slice(self.device, start, it.element()));
                    results.push(SliceMut::new(d?));
                    pairs.push([a?, b?]);
                }
            }
            plan.run(stream, &Vec::from_iter(pairs.iter().map(<[_; 2]>::each_ref)), &mut results)
        })
    }
}
