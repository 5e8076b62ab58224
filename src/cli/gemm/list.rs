//! `gemm --also`.

use super::{Gemm, common_type, load, outline};
use crate::cli::options::check_apart;
use crate::cli::{Failure, Outcome};
use crate::grouped::ListPlan;
use crate::{Data, Device, ElementType, Layout, MatrixFile, Problem, Shape};

impl Gemm {
    /// Each of `files` is an A, a B and a D.
    pub(super) fn in_list(
        &self,
        device: &Device,
        files: &[[&MatrixFile; 3]],
        input: Option<ElementType>,
        output: Option<ElementType>,
    ) -> Outcome {
        check_apart(&Vec::from_iter(files.iter().map(|[.., d]| d.path())), &[])?;
        let input = input
            .map_or_else(|| common_type([files[0][0], files[0][1]]), |named| Ok(Some(named)))?;
        let mut asked = Vec::new();
        for (index, [a, b, d]) in files.iter().enumerate() {
            let (a_type, a_sizes) = outline(a, input, self.transpose_a)?;
            let (b_type, b_sizes) = outline(b, input, self.transpose_b)?;
            let problem = Problem::of_sizes([a_type, b_type], [a_sizes, b_sizes])
                .map_err(|error| Failure::Usage(format!("{a} and {b}: {error}")))?;
            asked.push(self.with_epilogue(problem, output));
            d.check_savable(asked[index].output_type())?;
        }
        // One kernel serves them all, so if one D is wider, all are.
        let widened = asked.iter().map(|it| self.widened(*it).map(|it| it.output_type()));
        let widest = widened.collect::<Outcome<Vec<_>>>()?.into_iter().max_by_key(|it| it.bits());
        let layouts = [self.transpose_a, self.transpose_b, false]
            .map(|is_turned| if is_turned { Layout::ColMajor } else { Layout::RowMajor });
        let problems =
            asked.iter().map(|it| it.layouts(layouts).output(widest.unwrap_or(it.output_type())));
        let plan = ListPlan::new(device, &Vec::from_iter(problems))?;
        if self.verify {
            plan.self_test(Data::SmallIntegers)?;
        }

        let upload = |file: &MatrixFile, transpose, layout| {
            device.upload_matrix(&load(file, input, transpose)?.0.into_layout(layout)?)
        };
        let pair = |[a, b, _]: &[&MatrixFile; 3]| {
            Ok([upload(a, self.transpose_a, layouts[0])?, upload(b, self.transpose_b, layouts[1])?])
        };
        let pairs = files.iter().map(pair).collect::<crate::Result<Vec<_>>>()?;
        let (operands, mut results) =
            (Vec::from_iter(pairs.iter().map(<[_; 2]>::each_ref)), plan.output_buffers()?);
        plan.run(&device.stream()?, &operands, &mut results)?;
        if self.verify {
            plan.verify(&operands, &results)?;
        }
        for (([.., file], problem), d) in files.iter().zip(&asked).zip(&results) {
            let Shape { m, n, .. } = problem.shape();
            file.save(d.to_matrix(m, n, Layout::RowMajor)?.rounded(problem.output_type())?)?;
            self.report_into(Some(file), device, problem, (None, None), "list");
        }
        Ok(())
    }
}
