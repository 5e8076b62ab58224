//! NumPy's `.npy`: versions 1 to 3, either byte order, either memory order.

use std::fs::File;

use itertools::Itertools;
use py_literal::Value;

use super::stored::{Form, Stored, read_up_to};
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::numeric::ElementType::*;
use crate::numeric::Number;

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy itself reads 10,000 bytes.
const LONGEST_HEADER: u64 = 65536;
/// An array of numbers has two. The parser recurses on them.
const MOST_BRACKETS: usize = 4;

/// Each type with its code, then the other spellings that NumPy takes.
fn types() -> [(Number, &'static [&'static str]); 13] {
    [
        (Number::LongDouble, &["f16", "g", "float128", "longdouble"]),
        (Number::Element(F64), &["f8", "d", "float64", "float", "double"]),
        (Number::Element(F32), &["f4", "f", "float32", "single"]),
        (Number::Element(F16), &["f2", "e", "float16", "half"]),
        (Number::integer(64, true), &["i8", "l", "q", "int64", "int"]),
        (Number::integer(32, true), &["i4", "i", "int32", "intc"]),
        (Number::integer(16, true), &["i2", "h", "int16", "short"]),
        (Number::integer(8, true), &["i1", "b", "int8", "byte"]),
        (Number::integer(64, false), &["u8", "L", "Q", "uint64", "uint"]),
        (Number::integer(32, false), &["u4", "I", "uint32", "uintc"]),
        (Number::integer(16, false), &["u2", "H", "uint16", "ushort"]),
        (Number::integer(8, false), &["u1", "B", "uint8", "ubyte"]),
        (Number::Bool, &["b1", "?", "bool"]),
    ]
}

/// Without the byte order.
pub(super) fn type_code(number: Number) -> Option<&'static str> {
    let stored = if number == Number::Element(Tf32) { Number::Element(F32) } else { number };
    types().into_iter().find_map(|(known, codes)| (known == stored).then_some(codes[0]))
}

fn number_of(descr: &Value) -> Result<Number, String> {
    let code = descr.as_string().map(|code| code.trim_start_matches(['<', '>', '=', '|']));
    let known =
        types().into_iter().find(|(_, codes)| code.is_some_and(|code| codes.contains(&code)));
    match (known, code) {
        (Some((number, _)), _) => Ok(number),
        // What ml_dtypes' arrays are saved as, with no record of which type they had.
        (_, Some("f1" | "V1" | "V2")) => Err("it holds a type that .npy cannot name, such as bfloat16 or fp8; save it as a .safetensors file, or as float32".into()),
        _ => Err(format!("it holds {descr}, which is not a real number type; save it as float32, say")),
    }
}

fn form_of(header: &[u8]) -> Result<Form, String> {
    let damaged = || "its header is truncated or damaged; save it again".to_owned();
    if header.iter().filter(|byte| b"([{".contains(byte)).count() > MOST_BRACKETS {
        return Err("its header describes records; save a plain array of numbers".into());
    }
    // Python 2 wrote an `L` after each extent.
    let letters = [b' '].iter().chain(header).tuple_windows();
    let kept = letters.filter(|(before, letter)| !(before.is_ascii_digit() && **letter == b'L'));
    let text: String = kept
        .map(|(_, &letter)| if letter.is_ascii_whitespace() { ' ' } else { letter.into() })
        .collect();
    let parsed: Value = text.trim().parse().map_err(|_| damaged())?;
    let field = |name: &str| {
        let mut fields = parsed.as_dict().into_iter().flatten();
        fields
            .find(|(key, _)| key.as_string().is_some_and(|key| key == name))
            .map(|(_, value)| value)
            .ok_or_else(damaged)
    };
    let extent = |value: &Value| u64::try_from(value.as_integer()?).ok();
    let shape = field("shape")?.as_tuple().and_then(|all| all.iter().map(extent).collect());
    let is_fortran = field("fortran_order")?.as_boolean().ok_or_else(damaged)?;
    let form = Form {
        number: number_of(field("descr")?)?,
        shape: shape.ok_or_else(damaged)?,
        big_endian: field("descr")?.as_string().is_some_and(|code| code.starts_with('>')),
        layout: if is_fortran { Layout::ColMajor } else { Layout::RowMajor },
    };
    match form.shape.iter().try_fold(1u64, |count, extent| count.checked_mul(*extent)) {
        Some(_) => Ok(form),
        None => Err("its header describes more than 10^19 elements; save it again".into()),
    }
}

pub(super) fn open(file: File, subject: &str) -> Result<Stored> {
    let refuse = |rule: &str| Error::invalid(subject, rule);
    let start = read_up_to(&file, LONGEST_HEADER).map_err(Error::io("read", subject))?;
    let (length, rest) = match start.strip_prefix(MAGIC) {
        Some([1, _, a, b, rest @ ..]) => (u16::from_le_bytes([*a, *b]).into(), rest),
        Some([2 | 3, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]), rest),
        Some(_) => (0, &[][..]),
        None if start.starts_with(b"PK") => {
            return Err(refuse(
                "it is not a .npy file but an archive, such as an .npz; unzip it, and name one of its arrays",
            ));
        }
        None => {
            return Err(refuse(
                "it is not a .npy file; save the matrix with numpy.save, or name a tensor as FILE.safetensors:TENSOR",
            ));
        }
    };
    let form =
        form_of(rest.get(..length as usize).unwrap_or_default()).map_err(|rule| refuse(&rule))?;
    Ok(Stored {
        file,
        start: (start.len() - rest.len()) as u64 + u64::from(length),
        form,
        tensor: None,
    })
}

/// What comes before the elements. The form's type has a [`type_code`].
pub(super) fn header(form: &Form) -> Vec<u8> {
    /// The elements start on a multiple of this.
    const ALIGNMENT: usize = 64;
    let order = match (form.number.bits(), form.big_endian) {
        (8, _) => '|',
        (_, true) => '>',
        _ => '<',
    };
    let text = format!(
        "{{'descr': '{order}{}', 'fortran_order': {}, 'shape': ({}{}), }}",
        type_code(form.number).unwrap_or_default(),
        Value::Boolean(form.layout == Layout::ColMajor),
        form.shape.iter().join(", "),
        if form.shape.len() == 1 { "," } else { "" }
    );
    let before = MAGIC.len() + 4;
    let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    let padded = format!("{text:<0$}\n", length - 1);
    [MAGIC, &[1, 0], &(length as u16).to_le_bytes(), padded.as_bytes()].concat()
}
