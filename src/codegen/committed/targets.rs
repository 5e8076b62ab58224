//! `generated/target.hpp`: from the compiler's macros to the processor's row.

use std::cmp::Reverse;

use super::{native_inputs, tables_file};
use crate::codegen::{emit, list};
use crate::target::Target;

const OPENING: &str = r#"// clang defines __AMDGCN__ in the host pass too.
#if defined(__AMDGCN__) && defined(__HIP_DEVICE_COMPILE__)
#define WAVEMMA_TARGET_AMD 1
#else
#define WAVEMMA_TARGET_AMD 0
#endif
#if defined(__CUDA_ARCH__)
#define WAVEMMA_TARGET_NVIDIA 1
#else
#define WAVEMMA_TARGET_NVIDIA 0
#endif

// No macro gives the wave size in clang 22, but some builtins exist for one size alone.
#if defined(WAVEMMA_WAVE_SIZE)
#elif WAVEMMA_TARGET_NVIDIA
#define WAVEMMA_WAVE_SIZE 32
#elif !WAVEMMA_TARGET_AMD || defined(__SPIRV__)
#define WAVEMMA_WAVE_SIZE 64
#elif __clang_major__ < 19
#define WAVEMMA_WAVE_SIZE __AMDGCN_WAVEFRONT_SIZE
#elif __has_builtin(__builtin_amdgcn_ballot_w32)
#define WAVEMMA_WAVE_SIZE 32
#else
#define WAVEMMA_WAVE_SIZE 64
#endif

"#;

const CLOSING: &str = "
#if defined(__gfx1250__) || defined(__gfx1251__) || defined(__gfx12_5_generic__)
#define WAVEMMA_TARGET_GFX125X 1
#else
#define WAVEMMA_TARGET_GFX125X 0
#endif";

pub(super) fn header() -> String {
    let mut text = OPENING.to_owned();
    let mut targets: Vec<Target> = Target::all().collect();
    // sm_100a also meets the condition of sm_100f, and that of sm_100, so they are tried in this order.
    targets.sort_by_key(|it| (Reverse(it.identifying_macros().len()), it.name().ends_with('f')));
    for (index, target) in targets.into_iter().enumerate() {
        let conditions: Vec<String> = target
            .identifying_macros()
            .into_iter()
            .map(|(name, value)| match value.as_str() {
                "1" => format!("defined({name})"),
                _ => format!("defined({name}) && {name} == {value}"),
            })
            .collect();
        emit!(text, "#{} {}", if index == 0 { "if" } else { "elif" }, conditions.join(" && "));
        let types = list(native_inputs(target));
        define(&mut text, &format!("\"{target}\""), true, &types, target);
    }
    let unknown =
        "nothing that this version of wavemma knows of: the processor has no row in its table";
    let rdna = const { Target::named("gfx1030") };
    emit!(text, "#elif WAVEMMA_TARGET_AMD && defined(__SPIRV__)");
    define(&mut text, "\"amdgcnspirv\"", false, unknown, rdna);
    emit!(text, "#elif WAVEMMA_TARGET_AMD");
    define(&mut text, "__amdgcn_processor__", false, unknown, rdna);
    emit!(text, "#elif WAVEMMA_TARGET_NVIDIA");
    emit!(
        text,
        "#define WAVEMMA_QUOTE(text) #text\n#define WAVEMMA_TEXT_OF(macro) WAVEMMA_QUOTE(macro)"
    );
    define(&mut text, "\"__CUDA_ARCH__ \" WAVEMMA_TEXT_OF(__CUDA_ARCH__)", false, unknown, rdna);
    emit!(text, "#else");
    define(&mut text, "\"the host\"", true, "", rdna);
    emit!(text, "#endif\n{CLOSING}");
    text
}

fn define(text: &mut String, name: &str, known: bool, types: &str, like: Target) {
    let sizes: Vec<Target> = like.at_each_wave_size().collect();
    emit!(text, "#define WAVEMMA_TARGET_NAME {name}");
    emit!(text, "#define WAVEMMA_TARGET_KNOWN {}", u8::from(known));
    emit!(text, "#define WAVEMMA_TARGET_RDNA {}", u8::from(like.is_rdna()));
    emit!(text, "#define WAVEMMA_TARGET_MATRIX_CORES {}", u8::from(like.has_matrix_cores()));
    emit!(text, "#define WAVEMMA_TARGET_PRODUCER_WAVES {}", u8::from(like.has_producer_waves()));
    emit!(text, "#define WAVEMMA_TARGET_TENSOR_MEMORY {}", u8::from(like.has_tensor_memory()));
    emit!(text, "#define WAVEMMA_TARGET_INTEGER_TCGEN05 {}", u8::from(like.has_integer_tcgen05()));
    emit!(text, "#define WAVEMMA_TARGET_SHARED_BYTES {}", like.shared_bytes());
    emit!(text, "#define WAVEMMA_TARGET_TYPES \"{types}\"");
    let tables =
        |target| format!("#define WAVEMMA_TARGET_TABLES \"../generated/{}\"", tables_file(target));
    match sizes[..] {
        [narrow, wide] => {
            emit!(
                text,
                "#if WAVEMMA_WAVE_SIZE == 32\n{}\n#else\n{}\n#endif",
                tables(narrow),
                tables(wide)
            );
        }
        _ => emit!(text, "{}", tables(like)),
    }
}
