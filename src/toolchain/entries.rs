//! A source's kernels: finding them by name in compiled code.

use object::{Object, ObjectSymbol, SymbolFlags, SymbolKind};

use super::{Emit, Parameter, Source, compile, parameters};
use crate::error::{Error, Result};
use crate::target::Target;

/// What compilers' messages call the text that we add to a source.
const ADDED: &str = "kernels asked for";

/// One kernel of a GPU's code.
#[derive(Debug)]
pub(crate) struct Entry {
    pub symbol: String,
    pub parameters: Vec<Parameter>,
}

/// A kernel's name goes into source text, so it may hold nothing but a name.
pub(crate) fn check_kernel_name(name: &str) -> Result<()> {
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_' || letter == ':';
    let (base, arguments) = name.split_at(name.find('<').unwrap_or(name.len()));
    let mut depth = 0;
    let closes_at_the_end = arguments.char_indices().all(|(index, letter)| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        (is_word(letter) || "<>, -".contains(letter))
            && (depth == 0) == (index + 1 == arguments.len())
    });
    if base.starts_with(|first: char| !first.is_ascii_digit() && first != ':')
        && base.chars().all(is_word)
        && closes_at_the_end
    {
        return Ok(());
    }
    Err(Error::invalid(
        format!("kernel `{name}`"),
        "use a C identifier, with its namespace and template arguments if it has any: `ns::scale<float, 4>`",
    ))
}

pub(super) fn appended(mut source: Source, text: &str) -> Source {
    source.text += &format!("\n\n#line 1 \"{ADDED}\"\n{text}\n");
    source
}

/// A symbol as the source spells it, without a function's parameters.
pub(crate) fn demangled(symbol: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    // A short C name, such as `f`, would pass for a type.
    let parsed = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok()).flatten();
    parsed.and_then(|it| it.demangle_with_options(&options).ok()).unwrap_or(symbol.to_owned())
}

pub(super) fn parse(code: &[u8]) -> Result<object::File<'_>> {
    object::File::parse(code)
        .map_err(|cause| Error::missing("compiler", format!("its output is not ELF: {cause}")))
}

/// The symbols of the kernels in an AMD code object, a cubin, or a library for the emulator.
pub(super) fn kernel_symbols(code: &[u8]) -> Result<Vec<String>> {
    const CUDA_ENTRY: u8 = 0x10;
    let file = parse(code)?;
    let name = |symbol: object::Symbol| Some(symbol.name().ok()?.to_owned());
    let mut symbols: Vec<String> = if file.symbol_by_name("wavemma_start").is_some() {
        let exported =
            file.dynamic_symbols().filter(|it| it.is_definition() && it.kind() == SymbolKind::Text);
        exported
            .filter_map(name)
            .filter(|name| {
                !name.starts_with("wavemma_")
                    && !name.starts_with("_ZNSt")
                    && !name.starts_with("_ZSt")
            })
            .collect()
    } else {
        let kernel = |symbol: object::Symbol| match symbol.flags() {
            SymbolFlags::Elf { st_other, .. } if st_other.0 & CUDA_ENTRY != 0 => name(symbol),
            _ => Some(name(symbol)?.strip_suffix(".kd")?.to_owned()),
        };
        file.symbols().filter_map(kernel).collect()
    };
    symbols.sort();
    symbols.dedup();
    Ok(symbols)
}

pub(super) fn matching<'a>(symbols: &'a [String], name: &str) -> Result<&'a String> {
    let names: Vec<String> = symbols.iter().map(|symbol| demangled(symbol)).collect();
    let only = |key: fn(&str) -> String| {
        let mut alike = (0..names.len()).filter(|&index| key(&names[index]) == key(name));
        alike.next().filter(|_| alike.next().is_none())
    };
    // A template's arguments may be spelled through aliases, which its symbol does not keep.
    let found = only(|name| name.replace(' ', ""))
        .or_else(|| only(|name| name.split_inclusive('<').take(1).collect()));
    found
        .map(|index| &symbols[index])
        .ok_or_else(|| Error::unknown("kernel", name, names.iter().map(String::as_str)))
}

/// Turns a refusal of the text that we added into a list of the kernels that there are. `symbols`
/// compiles the source without it, and lists them.
pub(super) fn explained(
    error: Error,
    kernels: &[&str],
    symbols: impl FnOnce() -> Result<Vec<String>>,
) -> Error {
    if !matches!(&error, Error::Compile { log, .. } if log.contains(ADDED)) {
        return error;
    }
    let symbols = match symbols() {
        Ok(symbols) => symbols,
        Err(own) => return own,
    };
    // The compiler says more of a template than that it has no instances.
    let mut plain_names = kernels.iter().filter(|name| !name.contains('<'));
    plain_names.find_map(|name| matching(&symbols, name).err()).unwrap_or(error)
}

impl Source {
    /// The same source, with this instance of a kernel's template in its code: `scale<float, 4>`. A
    /// name that is no template's must be a kernel's.
    pub fn instantiate(self, kernel: &str) -> Result<Self> {
        check_kernel_name(kernel)?;
        let name = format!("wavemma_instance_{}", &blake3::hash(kernel.as_bytes()).to_hex()[..16]);
        if self.text.contains(&name) {
            return Ok(self);
        }
        Ok(appended(self, &format!("__device__ auto {name} = &::{kernel} ;")))
    }
}

/// The code of `source` for a GPU, and where its `kernels` are.
pub(crate) fn compile_kernels(
    source: &Source,
    target: Target,
    kernels: &[&str],
) -> Result<(Vec<u8>, Vec<Entry>)> {
    let asked = kernels
        .iter()
        .filter(|name| name.contains('<'))
        .try_fold(source.clone(), |source, name| source.instantiate(name))?;
    let symbols = || kernel_symbols(&compile(source, target, Emit::Object)?);
    let code = compile(&appended(asked, &parameters::tables(kernels)), target, Emit::Object)
        .map_err(|error| explained(error, kernels, symbols))?;
    let symbols = kernel_symbols(&code)?;
    let entry = |(index, name): (usize, &&str)| {
        Ok(Entry {
            symbol: matching(&symbols, name)?.clone(),
            parameters: parameters(&code, index)?,
        })
    };
    let entries = kernels.iter().enumerate().map(entry).collect::<Result<_>>()?;
    Ok((code, entries))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_vendors_code_gives_symbols_and_parameter_sizes() {
        let text = "struct pair { double a, b; };
            extern \"C\" __global__ void plain(float*, short, pair) {}
            namespace ns { __global__ void empty() {} }
            template <class T, int N> __global__ void scale(T* p, T by) { *p *= by * N; }";
        let source = Source::new("kinds.hip", text);
        for target in ["gfx942", "sm_90"].map(Target::named) {
            let names = ["plain", "ns::empty", "scale<int16_t, 3>"];
            let (_, entries) = compile_kernels(&source, target, &names).unwrap();
            let sizes = |entry: &Entry| Vec::from_iter(entry.parameters.iter().map(|it| it.bytes));
            let found: Vec<_> = entries.iter().map(|it| (&*it.symbol, sizes(it))).collect();
            let expected: [(&str, &[usize]); 3] = [
                ("plain", &[8, 2, 16]),
                ("_ZN2ns5emptyEv", &[]),
                ("_Z5scaleIsLi3EEvPT_S0_", &[8, 2]),
            ];
            assert_eq!(found, expected.map(|(name, sizes)| (name, sizes.to_vec())), "{target}");
            let error = compile_kernels(&source, target, &["plan"]).unwrap_err().to_string();
            assert!(error.contains("ns::empty, plain"), "{error}");
        }
    }
}
