//! The buffers that a GEMM reads, and whether they suit a problem.

use crate::error::{Error, Result};
use crate::numeric::ElementType;
use crate::problem::{Canonical, Factors};
use crate::runtime::{Buffer, Device};

/// The buffers that a GEMM reads.
#[derive(Clone, Copy, Debug)]
pub struct Inputs<'a>(Factors<&'a Buffer>);

impl<'a> Inputs<'a> {
    /// The two factors.
    pub fn new(a: &'a Buffer, b: &'a Buffer) -> Self {
        Self(Factors { a, b, c: None, bias: None })
    }

    /// The matrix that beta multiplies. It is not read if beta is zero.
    pub fn c(self, c: impl Into<Option<&'a Buffer>>) -> Self {
        Self(Factors { c: c.into(), ..self.0 })
    }

    /// One value for each column of D.
    pub fn bias(self, bias: impl Into<Option<&'a Buffer>>) -> Self {
        Self(Factors { bias: bias.into(), ..self.0 })
    }

    /// The inputs that `problem` reads, in its order, once they and `d` are found fit for it.
    pub(super) fn checked(
        self,
        problem: &Canonical,
        device: &Device,
        d: &Buffer,
    ) -> Result<Factors<&'a Buffer>> {
        let check = |name: &str, buffer: &Buffer, element: ElementType, length: u128| {
            device.check_owns(name, buffer.device())?;
            if buffer.element_type() != element {
                let rule = format!(
                    "the plan takes {element}, but the buffer holds {}; convert it, or plan again",
                    buffer.element_type()
                );
                return Err(Error::invalid(name, rule));
            }
            if (buffer.len() as u128) < length {
                let rule = format!(
                    "its sizes and strides span {length} elements, but the buffer has only {}",
                    buffer.len()
                );
                return Err(Error::invalid(name, rule));
            }
            Ok(())
        };
        let Factors { a, b, c, bias } = self.0;
        let (view_a, view_b) =
            if problem.swapped { (problem.b, problem.a) } else { (problem.a, problem.b) };
        check("A", a, view_a.element, view_a.span())?;
        check("B", b, view_b.element, view_b.span())?;
        check("D", d, problem.d.element, problem.d.span())?;
        let c = c.filter(|_| problem.adds_c);
        match (problem.adds_c, c) {
            (true, None) => {
                return Err(Error::invalid(
                    "C",
                    "beta is not zero, so it is needed; pass it, or set beta to 0",
                ));
            }
            (_, c) => c.map_or(Ok(()), |c| check("C", c, problem.d.element, problem.d.span()))?,
        }
        match (problem.bias, bias) {
            (true, None) => {
                return Err(Error::invalid("bias", "the problem has one, so it is needed"));
            }
            (false, Some(_)) => {
                return Err(Error::invalid(
                    "bias",
                    "the problem has none; plan it with `bias(true)`",
                ));
            }
            (_, bias) => bias.map_or(Ok(()), |bias| {
                check("bias", bias, problem.scalar, problem.bias_length() as u128)
            })?,
        }
        Ok(if problem.swapped {
            Factors { a: b, b: a, c, bias }
        } else {
            Factors { a, b, c, bias }
        })
    }
}
