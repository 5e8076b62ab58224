//! `cmake-compat/processors.tsv`: the processors, for CMake and `build.rs`, which have no catalogue.

use super::native_inputs;
use crate::codegen::emit;
use crate::target::{DEFAULT_TARGETS, SANITIZER_TARGETS, Target, UNSUPPORTED};

fn capabilities(target: Target) -> Vec<String> {
    let mut names = vec![format!("{:?}", target.vendor())];
    names.extend(target.has_matrix_cores().then(|| "matrix_cores".to_owned()));
    names.extend(target.fp8().into_iter().flat_map(|it| ["fp8".to_owned(), format!("fp8_{it}")]));
    names.extend(native_inputs(target).map(|element| element.to_string()));
    names.iter().map(|name| name.to_lowercase()).collect()
}

pub(super) fn text() -> String {
    let mut text =
        "# Lists: name, members. Processors: name, wave sizes, features, capabilities.\n"
            .to_owned();
    emit!(text, "@all\t{}", DEFAULT_TARGETS.join(" "));
    emit!(text, "@sanitizer\t{}", SANITIZER_TARGETS.join(" "));
    emit!(text, "@unsupported\t{}", UNSUPPORTED.join(" "));
    for target in Target::all() {
        let sizes: Vec<String> =
            target.at_each_wave_size().map(|it| it.wave_size().to_string()).collect();
        let takes = |feature: &&str| format!("{target}:{feature}+").parse::<Target>().is_ok();
        let features: Vec<&str> = ["sramecc", "xnack"].into_iter().filter(takes).collect();
        let columns = [sizes.join(" "), features.join(" "), capabilities(target).join(" ")];
        emit!(text, "{target}\t{}", columns.join("\t"));
    }
    text
}
