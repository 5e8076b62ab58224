//! One C++ function for each instruction, all with the same signature.

use crate::catalogue::{Argument, Call, Instruction, Operand, Registers, Syntax};
use crate::codegen::builtins::carrier;
use crate::codegen::{emit, list};
use crate::numeric::ElementType;
use crate::target::Target;

pub(super) fn all(target: Target) -> String {
    let mut text = String::new();
    for (index, instruction) in target.instructions().enumerate() {
        let scales = match instruction.scales() {
            Some(_) => "const Word* sa, const Word* sb",
            None if instruction.is_sparse() => "const Word* indices, const Word*",
            None => "const Word*, const Word*",
        };
        emit!(text, "// {instruction:?}");
        match instruction.row.syntax {
            Syntax::Builtin { call, .. } => {
                // Older compilers lack the newer builtins, which must not matter until one is used.
                let builtin = instruction.builtin().unwrap();
                emit!(text, "#if WAVEMMA_HAS_BUILTIN({builtin})");
                let mut body = builtin_call(&instruction, call, &builtin);
                if instruction.has_long_indices() {
                    let name = format!("wavemma_intrinsic_{index}");
                    emit!(
                        text,
                        "#if WAVEMMA_GPU_CLANG\n{}\n#endif",
                        intrinsic(&instruction, call, &name)
                    );
                    let direct = builtin_call(&instruction, call, &name);
                    body = format!("#if WAVEMMA_GPU_CLANG\n{direct}\n#else\n{body}\n#endif");
                }
                wrapper(&mut text, index, scales, &body);
                emit!(text, "#endif\n");
            }
            Syntax::Ptx { .. } => {
                wrapper(&mut text, index, scales, &ptx_call(&instruction, index));
                text.push('\n');
            }
        }
    }
    text
}

/// `Word` is always `word`. As a template, a wrapper costs the compiler little until it is used.
fn wrapper(text: &mut String, index: usize, scales: &str, body: &str) {
    emit!(text, "template <> struct instruction<{index}> {{");
    emit!(
        text,
        "    template <class Word> WAVEMMA_DEVICE static void issue(Word* d, const Word* a, const Word* b, const Word* c, {scales}) {{"
    );
    emit!(text, "{body}\n    }}\n}};");
}

/// Declares LLVM's own function for a sparse instruction, as `name`. clang 22's builtins pass only 32 bits of indices.
fn intrinsic(instruction: &Instruction, call: &Call, name: &str) -> String {
    let vector = |it: Registers| {
        format!("builtin_vector<{}, {}>::type", carrier(call, it.element), 4 * it.words())
    };
    let parameters = call.arguments.iter().map(|argument| match argument {
        Argument::A => vector(instruction.a()),
        Argument::B => vector(instruction.b()),
        Argument::C => vector(instruction.c()),
        Argument::Indices => "long".to_owned(),
        _ => "bool".to_owned(),
    });
    let (sum, stem) =
        (instruction.c(), instruction.name().trim_start_matches("v_").replace('_', "."));
    let types = format!(
        "v{}{}.v{}i32.v{}i32.i64",
        sum.map.slots(),
        sum.element,
        instruction.a().words(),
        instruction.b().words()
    );
    format!(
        "__attribute__((device)) {} {name}({}) __asm(\"llvm.amdgcn.{stem}.{types}\");",
        vector(sum),
        list(parameters)
    )
}

fn builtin_call(instruction: &Instruction, call: &Call, function: &str) -> String {
    // A builtin that takes several formats has room for the widest.
    let widest = instruction.row.inputs.iter().map(|input| input.bits()).max().unwrap();
    let vector = |registers: Registers, room: usize, name: &str| {
        format!(
            "vector_of<{}, {room}, {}>({name})",
            carrier(call, registers.element),
            registers.words()
        )
    };
    let input =
        |registers: Registers, name| vector(registers, registers.map.slots() * widest / 32, name);
    let format = |element| instruction.row.inputs.iter().position(|it| *it == element).unwrap();
    let scales = |operand, name| match instruction.registers(operand).map(|it| it.words()) {
        None => "0".to_owned(),
        Some(1) => format!("int({name}[0])"),
        Some(_) => format!("read_as<long>({name})"),
    };
    let arguments = call.arguments.iter().map(|argument| match argument {
        Argument::A => input(instruction.a(), "a"),
        Argument::B => input(instruction.b(), "b"),
        Argument::C => vector(instruction.c(), instruction.c().words(), "c"),
        Argument::FormatOfA => format(instruction.a().element).to_string(),
        Argument::FormatOfB => format(instruction.b().element).to_string(),
        Argument::ScalesOfA => scales(Operand::ScaleA, "sa"),
        Argument::ScalesOfB => scales(Operand::ScaleB, "sb"),
        Argument::Indices if instruction.has_long_indices() => "read_as<long>(indices)".to_owned(),
        Argument::Indices => "int(indices[0])".to_owned(),
        Argument::Optional(_) | Argument::Zero => "0".to_owned(),
    });
    let scaled = if instruction.scales().is_some() { "<true>" } else { "" };
    format!("        store_vector{scaled}(d, {function}({}));", list(arguments))
}

/// For each of the instruction's registers in turn, its place when they run along K first.
fn along_k_first(registers: Registers) -> Vec<usize> {
    let per_register = (32 / registers.stride).max(1);
    let firsts: Vec<_> = (0..registers.map.slots())
        .step_by(per_register)
        .map(|slot| registers.map.coordinate(0, slot))
        .map(|at| (at.m, at.k))
        .collect();
    firsts.iter().map(|own| firsts.iter().filter(|other| *other < own).count()).collect()
}

fn ptx_call(instruction: &Instruction, index: usize) -> String {
    let is_f64 = instruction.c().element == ElementType::F64;
    let width = if is_f64 { 2 } else { 1 };
    let sums: Vec<usize> = (0..instruction.c().words() / width).collect();
    let (order_a, order_b) = (along_k_first(instruction.a()), along_k_first(instruction.b()));

    let mut next = 0;
    let mut group = |count: usize| {
        next += count;
        format!("{{{}}}", list((next - count..next).map(|operand| format!("%{operand}"))))
    };
    let mut groups =
        [sums.len(), order_a.len(), order_b.len(), sums.len()].map(&mut group).to_vec();
    let mut inputs = Vec::new();
    for (name, order) in [("a", &order_a), ("b", &order_b), ("c", &sums)] {
        inputs.extend(order.iter().map(|place| match is_f64 {
            true => format!("\"d\"(read_as<double>({name} + {}))", 2 * place),
            false => format!("\"r\"({name}[{place}])"),
        }));
    }
    let mut scales = "nullptr, nullptr";
    if instruction.scales().is_some() {
        scales = "sa, sb";
        groups.extend([group(1), "{0, 0}".to_owned(), group(1), "{0, 0}".to_owned()]);
        inputs.extend(["\"r\"(sa[0])".to_owned(), "\"r\"(sb[0])".to_owned()]);
    }
    if instruction.is_sparse() {
        scales = "indices, nullptr";
        groups.extend([format!("%{next}"), "0".to_owned()]);
        inputs.push("\"r\"(indices[0])".to_owned());
    }
    let outputs = list(
        sums.iter().map(|place| format!("\"={}\"(sum[{place}])", if is_f64 { 'd' } else { 'r' })),
    );
    let words_a = list(
        order_a
            .iter()
            .flat_map(|place| (0..width).map(move |part| format!("a[{}]", width * place + part))),
    );

    let mut text = "#if WAVEMMA_INLINE_PTX\n".to_owned();
    emit!(text, "        {} sum[{}];", if is_f64 { "double" } else { "word" }, sums.len());
    emit!(
        text,
        "        asm volatile(\"{} {};\" : {outputs} : {});",
        instruction.name(),
        list(groups),
        list(inputs)
    );
    emit!(text, "        copy_bytes<sizeof(sum)>(d, sum);\n#else");
    emit!(text, "        const word in_order[] = {{{words_a}}};");
    emit!(text, "        wavemma_emulator::multiply({index}, d, in_order, b, c, {scales});");
    text + "#endif"
}
