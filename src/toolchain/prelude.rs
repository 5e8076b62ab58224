//! Whether a source needs the prelude's library: HIP's vector types and functions. Parsing those takes
//! longer than compiling a small kernel.

use std::collections::HashSet;

use super::included::marker;

/// The flag that brings the library in.
pub(super) const WITH_LIBRARY: &str = "-DWAVEMMA_PRELUDE_LIBRARY";
/// The prelude's files that are read without that flag too.
const CORE: [&str; 5] =
    ["hip.hpp", "keywords.hpp", "common.hpp", "indices.hpp", "amd_functions.hpp"];

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// The functions, types and namespaces that `text` declares outside any brackets.
fn declared(text: &str) -> HashSet<&str> {
    let (mut names, mut depth, mut last) = (HashSet::new(), 0, "");
    for piece in text.split_inclusive(|letter| !is_in_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_in_word(letter));
        if depth == 0 && ["struct", "using", "namespace"].contains(&last) {
            names.insert(word);
        }
        last = if word.is_empty() { last } else { word };
        match piece.chars().next_back() {
            Some(bracket @ ('(' | '{')) => {
                names.extend((depth == 0 && bracket == '(').then_some(last));
                depth += 1;
            }
            Some(')' | '}') => depth -= 1,
            _ => {}
        }
        if !piece.ends_with(char::is_whitespace) {
            last = "";
        }
    }
    names.retain(|name| !["", "__attribute__", "alignas", "decltype"].contains(name));
    names
}

/// `preprocessed` was made with the library.
pub(super) fn needs_library(preprocessed: &str) -> bool {
    let (mut library, mut users) = (String::new(), Vec::new());
    let (mut is_in_prelude, mut is_in_core, mut has_source_begun) = (false, false, false);
    for line in preprocessed.lines() {
        if let Some((file, _)) = marker(line) {
            has_source_begun |= file.as_os_str() == "<macros>";
            is_in_prelude =
                !has_source_begun && file.parent().is_some_and(|it| it.ends_with("prelude"));
            is_in_core = CORE.iter().any(|name| file.ends_with(name));
        } else if !is_in_prelude {
            users.push(line);
        } else if !is_in_core {
            library.extend([line, "\n"]);
        }
    }
    let (names, mut words) =
        (declared(&library), users.iter().flat_map(|line| line.split(|it| !is_in_word(it))));
    !has_source_begun || words.any(|word| names.contains(word))
}

#[cfg(test)]
mod tests {
    use super::super::{Emit, Source, Workspace, compile, compiler_for};
    use super::*;
    use crate::target::Target;

    const TARGET: Target = Target::named("gfx942");

    fn preprocessed(source: &Source, change: impl FnOnce(&mut Vec<String>)) -> String {
        let compiler = compiler_for(TARGET).unwrap();
        let workspace = Workspace::new(source, TARGET, compiler.stand_ins()).unwrap();
        let mut flags = compiler.flags(source, TARGET, Emit::Object);
        change(&mut flags);
        compiler.preprocess(&workspace, &flags).unwrap().unwrap()
    }

    #[test]
    fn only_a_source_that_names_the_library_gets_it() {
        let cases = [
            ("*p = min(threadIdx.x, gridDim.x) + INFINITY; assert(p); __syncthreads()", false),
            ("*p = wavemma::f16(*p)", false),
            ("*p = (make_float2(1, 2) * 2).y", true),
            ("*p = sizeof(HIP_vector_type<int, 3>)", true),
            ("const dim3 own = threadIdx; *p = own.y", true),
            ("*p = __shfl_xor(*p, 1)", true),
            ("atomicAdd_block(p, 1)", true),
            ("*p = __float2int_rd(*p)", true),
            ("*p = sinpi(*p)", true),
            ("*p = __syncthreads_or(*p > 0)", true),
            ("*p = __hip_ds_swizzlef(*p, 1)", true),
            ("printf(\"%f\", *p)", true),
        ];
        for (statement, is_named) in cases {
            let text = format!(
                "#include <wavemma/wavemma.hpp>\n__global__ void kernel(float* p) {{ {statement}; }}"
            );
            let source = Source::new("names.hip", &text);
            assert_eq!(needs_library(&preprocessed(&source, |_| ())), is_named, "{statement}");
            compile(&source, TARGET, Emit::Assembly).unwrap();
        }
    }

    #[test]
    fn the_runtime_of_a_whole_program_names_it() {
        let source = Source::new("empty.hip", "").define(Source::PROGRAM, 1);
        assert!(needs_library(&preprocessed(&source, |_| ())));
    }

    /// The use of a macro leaves no name in the preprocessed source.
    #[test]
    fn the_library_has_no_macro_for_users() {
        let macros = |with_library: bool| {
            let text = preprocessed(&Source::new("empty.hip", ""), |flags| {
                flags.retain(|flag| with_library || flag != WITH_LIBRARY);
                flags.push("-dM".into());
            });
            let public = text.lines().filter(|line| !line.starts_with("#define WAVEMMA_"));
            HashSet::<String>::from_iter(public.map(String::from))
        };
        let (with, without) = (macros(true), macros(false));
        assert!(with.iter().any(|line| line.starts_with("#define INFINITY")));
        assert_eq!(Vec::from_iter(with.symmetric_difference(&without)), [""; 0]);
    }
}
