//! The selection of an algorithm, and the plan.

use std::sync::Arc;

use super::call::{self, Status, check_given, give, status_of};
use super::library::Handle;
use super::objects::{Attribute, Kind, Link, unknown, update};
use super::operation::Operation;
use super::product::{Prepared, Product};
use super::{Object, Pointer};
use crate::error::{Error, Result};

// `hipsparseLtMatmulAlgAttribute_t`.
const CONFIG_ID: i32 = 0;
const CONFIG_MAX_ID: i32 = 1;
const SEARCH_ITERATIONS: i32 = 2;
const SPLIT_K: i32 = 3;
const SPLIT_K_BUFFERS: i32 = 5;

/// What a plan reads of its selection at each call.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Choice {
    pub id: usize,
    pub iterations: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Selection {
    choice: Choice,
    product: Product,
}

impl Kind for Selection {
    const NAME: &'static str = "algSelection";
}

/// A selection starts with one, so it is read and written in that one's place.
impl Kind for Choice {
    const NAME: &'static str = Selection::NAME;
}

impl Selection {
    fn count(&self) -> Result<usize> {
        Ok(self.product.prepared(&call::device()?)?.names().len())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub product: Product,
    /// Of the bias and the gate.
    pub addresses: [usize; 2],
    pub choice: Link<Choice>,
    pub workspace_bytes: usize,
}

impl Kind for Plan {
    const NAME: &'static str = "plan";
}

impl Plan {
    pub(super) fn prepared(&self) -> Result<Arc<Prepared>> {
        let prepared = self.product.prepared(&call::device()?)?;
        if prepared.workspace_bytes > self.workspace_bytes {
            let rule = "it was made for another device, or before a new tuning; make it again";
            return Err(Error::invalid(Self::NAME, rule));
        }
        Ok(prepared)
    }
}

fn not_implemented(attribute: i32) -> Error {
    match attribute {
        SPLIT_K..=SPLIT_K_BUFFERS => {
            Error::refused("SPLIT_K", "each configuration has its own split; choose one by its id")
        }
        _ => unknown("attribute", attribute),
    }
}

pub unsafe extern "C" fn selection_init(
    handle: Object,
    selection: Object,
    operation: Object,
    algorithm: i32,
) -> Status {
    // SAFETY: here and below, passed on from the caller.
    status_of(|| unsafe {
        Handle::read(handle)?;
        let product = Operation::read(operation)?.product()?;
        if algorithm != 0 {
            return Err(unknown("alg", algorithm));
        }
        Selection { choice: Choice { id: 0, iterations: 10 }, product }.init(selection)
    })
}

pub unsafe extern "C" fn selection_destroy(selection: Object) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe { Selection::destroy(selection) })
}

pub unsafe extern "C" fn selection_set(
    handle: Object,
    selection: Object,
    attribute: i32,
    data: Pointer,
    size: usize,
) -> Status {
    let change = |it: &mut Selection| {
        // SAFETY: as above.
        match (attribute, unsafe { Attribute { data, size }.read::<i32>() }?) {
            (CONFIG_ID, id @ 0..) if id == 0 || (id as usize) < it.count()? => {
                it.choice.id = id as usize
            }
            (CONFIG_ID, id) => {
                return Err(Error::invalid(
                    "CONFIG_ID",
                    format!("it is from 0 to under {}, not {id}", it.count()?),
                ));
            }
            (CONFIG_MAX_ID, _) => {
                return Err(Error::invalid("CONFIG_MAX_ID", "it can only be read"));
            }
            (SEARCH_ITERATIONS, count @ 1..) => it.choice.iterations = count as usize,
            (SEARCH_ITERATIONS, _) => {
                return Err(Error::invalid("SEARCH_ITERATIONS", "it is at least 1"));
            }
            _ => return Err(not_implemented(attribute)),
        }
        Ok(())
    };
    // SAFETY: as above.
    status_of(|| unsafe { Handle::read(handle).and_then(|_| update(selection, change)) })
}

pub unsafe extern "C" fn selection_get(
    handle: Object,
    selection: Object,
    attribute: i32,
    data: Pointer,
    size: usize,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe {
        let (_, selection) = (Handle::read(handle)?, Selection::read(selection)?);
        let value = match attribute {
            CONFIG_ID => selection.choice.id,
            CONFIG_MAX_ID => selection.count()?,
            SEARCH_ITERATIONS => selection.choice.iterations,
            _ => return Err(not_implemented(attribute)),
        };
        Attribute { data, size }.write(value as i32)
    })
}

pub unsafe extern "C" fn plan_init(
    handle: Object,
    plan: Object,
    operation: Object,
    selection: Object,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe {
        Handle::read(handle)?;
        check_given([(Plan::NAME, plan.cast())])?;
        let (operation, choice) = (Operation::read(operation)?, Link::<Choice>::to(selection)?);
        let product = operation.product()?;
        let prepared = product.prepared(&call::device()?)?;
        prepared.plan(choice.get().id)?;
        Plan {
            product,
            addresses: operation.addresses(),
            choice,
            workspace_bytes: prepared.workspace_bytes,
        }
        .init(plan)
    })
}

pub unsafe extern "C" fn plan_destroy(plan: Object) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe { Plan::destroy(plan) })
}

pub unsafe extern "C" fn get_workspace(handle: Object, plan: Object, bytes: *mut usize) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe {
        Handle::read(handle)?;
        give("workspaceSize", bytes, Plan::read(plan)?.workspace_bytes)
    })
}
