//! What a plan costs once its kernel is loaded. usage: `cargo bench --bench planning -- [DEVICE]`

use std::time::Instant;

use wavemma::{Device, ElementType::F16, Layout::*, Plan, Problem, Result, Shape};

const PLANS: usize = 31;

fn median_microseconds(plan: impl Fn(usize) -> Result<Plan>) -> Result<f64> {
    let timed = |index| {
        let start = Instant::now();
        plan(index).map(|_| start.elapsed().as_secs_f64() * 1e6)
    };
    let mut times = (1..=PLANS).map(timed).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[PLANS / 2])
}

fn main() -> Result<()> {
    let name = std::env::args().skip(1).find(|it| !it.starts_with('-'));
    let device = Device::open(name.as_deref().unwrap_or("auto"))?;
    println!("{device}, microseconds\nshape\tplanned before\tnew, kernel named\tnew");
    for shape @ Shape { m, n, k } in [Shape::new(16, 4096, 4096), Shape::new(4096, 4096, 4096)] {
        let problem = |deeper: usize| {
            let problem = Problem::new(Shape::new(m, n, k + 256 * deeper), F16).output(F16);
            problem.layouts([RowMajor, ColMajor, RowMajor])
        };
        let kernel = Plan::new(&device, problem(0))?.kernel_name();
        let again = median_microseconds(|_| Plan::new(&device, problem(0)))?;
        let named = median_microseconds(|at| Plan::with_kernel(&device, problem(at), &kernel))?;
        let new = median_microseconds(|at| Plan::new(&device, problem(at)))?;
        println!("{shape}\t{again:.1}\t{named:.1}\t{new:.1}");
    }
    Ok(())
}
