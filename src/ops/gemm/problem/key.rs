//! A problem as the tuning database names it.

use super::{Activation, Canonical, Features};
use crate::layout::Layout;

pub(crate) fn letters(layouts: [Layout; 3]) -> String {
    layouts.map(|layout| if layout == Layout::RowMajor { "r" } else { "c" }).concat()
}

impl Canonical {
    /// All that a kernel's code or speed can depend on. What a plain problem lacks adds no word, so a
    /// new feature leaves the keys in users' databases as they are.
    pub(crate) fn tuning_key(&self) -> String {
        let stated = self.stated();
        let views @ [a, b, d] = [stated.a, stated.b, stated.d];
        // Every field is named, so that a new one cannot be forgotten. A range of M takes each M's winner.
        let Features {
            scales,
            zero_points,
            convolution,
            sparse,
            rows_vary: _,
            coarse_sums,
            alpha,
            beta,
            bias,
            bias_per_row,
            bias_per_batch: _,
            bias_element: _,
            activation,
            fuses_expression,
            correction: _,
            steps: _,
        } = *stated;
        let list = |numbers: [usize; 3]| numbers.map(|number| number.to_string()).join(",");
        let word = |is_used: bool, word: &str| is_used.then(|| word.to_owned());
        let batch_strides = list(views.map(|view| view.batch_stride));
        let words = [
            Some(format!("{} {}->{}", stated.shape(), a.element, d.element)),
            (b.element != a.element).then(|| format!("b={}", b.element)),
            Some(letters(views.map(|view| view.layout))),
            Some(format!("strides={}", list(views.map(|view| view.stride)))),
            (d.batches != 1)
                .then(|| format!("batches={} batch_strides={batch_strides}", d.batches)),
            Some(format!("alignments={}", list(views.map(|view| view.alignment())))),
            scales[0].map(|scales| format!("a_scales={scales}")),
            scales[1].map(|scales| format!("b_scales={scales}")),
            sparse.map(|operand| format!("sparse={operand}")),
            word(zero_points != [0; 2], "zero_points"),
            convolution.map(|it| format!("{it:?}")),
            word(coarse_sums, "coarse_sums"),
            word(alpha != 1.0, "alpha"),
            word(beta != 0.0, "beta"),
            word(bias, if bias_per_row { "bias_per_row" } else { "bias" }),
            word(fuses_expression, "expression"),
            word(activation != Activation::None, activation.name()),
        ];
        let steps = stated.steps().map(|(_, step)| step.name.to_owned());
        Vec::from_iter(words.into_iter().flatten().chain(steps)).join(" ")
    }
}
