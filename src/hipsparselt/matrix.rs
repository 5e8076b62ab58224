//! The descriptor of a matrix.

use super::call::{self, Status, status_of};
use super::library::Handle;
use super::objects::{Attribute, Kind, unknown, update};
use super::{Object, Pointer};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::ElementType::{self, *};
use crate::ops::gemm::problem::View;

/// `hipDataType`, then the numbers that hipSPARSELt had of its own up to ROCm 6.2.
const TYPES: [(i32, ElementType); 15] = [
    (0, F32),
    (2, F16),
    (3, I8),
    (10, I32),
    (14, Bf16),
    (28, E4M3),
    (29, E5M2),
    (1000, E4M3Fnuz),
    (1001, E5M2Fnuz),
    (150, F16),
    (151, F32),
    (160, I8),
    (168, Bf16),
    (170, E4M3Fnuz),
    (171, E5M2Fnuz),
];
const NUM_BATCHES: i32 = 0;
const BATCH_STRIDE: i32 = 1;

pub(super) fn element_type(code: i32) -> Result<ElementType> {
    let found = TYPES.iter().find(|(known, _)| *known == code);
    let rule = "use f16, bf16, i8 or fp8, or for a result f32 or i32";
    found.map(|it| it.1).ok_or_else(|| Error::refused(format!("data type {code}"), rule))
}

pub(super) fn code_of(element: ElementType) -> i32 {
    TYPES.iter().find(|(_, known)| *known == element).map_or(0, |it| it.0)
}

#[derive(Clone, Copy)]
pub(super) struct Matrix {
    pub view: View,
    pub is_structured: bool,
}

impl Kind for Matrix {
    const NAME: &'static str = "matDescr";
}

impl Matrix {
    /// Its view after a `hipsparseOperation_t`.
    pub(super) fn after(self, op: i32) -> Result<View> {
        match op {
            0 => Ok(self.view),
            1 => Ok(self.view.transposed()),
            _ => Err(Error::invalid("op", "it is NON_TRANSPOSE or TRANSPOSE")),
        }
    }
}

/// Whether both have one type, size and place for each element. A lone matrix's batch stride says nothing.
pub(super) fn lies_as(view: View, other: View) -> bool {
    view == other
        || other.batches == 1 && View { batch_stride: other.batch_stride, ..view } == other
}

/// `sizes` are the rows, the columns and the leading dimension.
fn view_of(
    sizes @ [rows, cols, stride]: [i64; 3],
    alignment: u32,
    element: i32,
    order: i32,
) -> Result<View> {
    if sizes.iter().any(|size| *size <= 0) {
        let rule = format!("rows, cols and ld are positive, not {rows}, {cols} and {stride}");
        return Err(Error::invalid(Matrix::NAME, rule));
    }
    let layout = match order {
        1 => Layout::ColMajor,
        2 => Layout::RowMajor,
        _ => return Err(unknown("order", order)),
    };
    let (element, [rows, cols, stride]) = (element_type(element)?, sizes.map(|it| it as usize));
    let multiple = if element.bits() == 8 { 16 } else { 8 };
    if !rows.is_multiple_of(multiple) || !cols.is_multiple_of(multiple) {
        let rule = format!(
            "rows and cols of {element} are multiples of {multiple}, not {rows} and {cols}; pad it"
        );
        return Err(Error::refused(Matrix::NAME, rule));
    }
    let batch_stride = layout.by_line(rows, cols).0.saturating_mul(stride);
    let view = View {
        layout,
        stride,
        batch_stride,
        start_alignment: View::ALIGNED,
        ..View::row_major(element, rows, cols)
    };
    view.check(Matrix::NAME)?;
    // On NVIDIA the original passes the call to cuSPARSELt, which is stricter.
    if call::is_on_nvidia()?
        && (view.alignment() < View::ALIGNED || !alignment.is_multiple_of(View::ALIGNED as u32))
    {
        return Err(Error::refused(
            Matrix::NAME,
            "on NVIDIA, its alignment and its ld are multiples of 16 bytes",
        ));
    }
    if alignment.count_ones() > 1 {
        return Err(Error::refused("alignment", format!("it is a power of two, not {alignment}")));
    }
    Ok(view)
}

pub unsafe extern "C" fn dense_init(
    handle: Object,
    matrix: Object,
    rows: i64,
    cols: i64,
    stride: i64,
    alignment: u32,
    element: i32,
    order: i32,
) -> Status {
    // SAFETY: here and below, passed on from the caller.
    status_of(|| unsafe {
        Handle::read(handle)?;
        Matrix {
            view: view_of([rows, cols, stride], alignment, element, order)?,
            is_structured: false,
        }
        .init(matrix)
    })
}

pub unsafe extern "C" fn structured_init(
    handle: Object,
    matrix: Object,
    rows: i64,
    cols: i64,
    stride: i64,
    alignment: u32,
    element: i32,
    order: i32,
    sparsity: i32,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe {
        Handle::read(handle)?;
        let view = view_of([rows, cols, stride], alignment, element, order)?;
        if sparsity != 0 {
            return Err(unknown("sparsity", sparsity));
        }
        if view.element.bits() > 16 {
            let rule =
                format!("a 2:4 matrix is f16, bf16, i8 or fp8, not {}; convert it", view.element);
            return Err(Error::refused(Matrix::NAME, rule));
        }
        Matrix { view, is_structured: true }.init(matrix)
    })
}

pub unsafe extern "C" fn matrix_destroy(matrix: Object) -> Status {
    // As in the original, one that is not initialised is let pass.
    status_of(|| {
        // SAFETY: as above.
        unsafe { Matrix::destroy(matrix) }
            .or_else(|error| if matrix.is_null() { Err(error) } else { Ok(()) })
    })
}

pub unsafe extern "C" fn matrix_set(
    handle: Object,
    matrix: Object,
    attribute: i32,
    data: Pointer,
    size: usize,
) -> Status {
    let given = Attribute { data, size };
    let change = |Matrix { view, .. }: &mut Matrix| {
        match attribute {
            // SAFETY: as above.
            NUM_BATCHES => match unsafe { given.read::<i32>() }? {
                count @ 1.. => view.batches = count as usize,
                count => {
                    return Err(Error::invalid(
                        "NUM_BATCHES",
                        format!("it is at least 1, not {count}"),
                    ));
                }
            },
            BATCH_STRIDE => {
                // SAFETY: as above.
                let (stride, least) =
                    (unsafe { given.read::<i64>() }?, view.lines().saturating_mul(view.stride));
                if stride < 0 || (1..least).contains(&(stride as usize)) {
                    return Err(Error::invalid(
                        "BATCH_STRIDE",
                        format!("it is 0, or at least {least}; got {stride}"),
                    ));
                }
                view.batch_stride = stride as usize;
            }
            _ => return Err(unknown("matAttribute", attribute)),
        }
        view.check(Matrix::NAME)
    };
    // SAFETY: as above.
    status_of(|| unsafe { Handle::read(handle).and_then(|_| update(matrix, change)) })
}

pub unsafe extern "C" fn matrix_get(
    handle: Object,
    matrix: Object,
    attribute: i32,
    data: Pointer,
    size: usize,
) -> Status {
    // SAFETY: as above.
    status_of(|| unsafe {
        let (_, Matrix { view, .. }, room) =
            (Handle::read(handle)?, Matrix::read(matrix)?, Attribute { data, size });
        match attribute {
            NUM_BATCHES => room.write(view.batches as i32),
            BATCH_STRIDE => room.write(view.batch_stride as i64),
            _ => Err(unknown("matAttribute", attribute)),
        }
    })
}
