//! A grouped product on small integers, and what it must give.

use wavemma::ElementType::{self, *};
use wavemma::Layout::{self, ColMajor, RowMajor};
use wavemma::grouped::{self, Inputs, Plan};
use wavemma::{Activation, Buffer, Device, Matrix, Problem, Scales, Shape};

/// So many whole numbers from `low` on, of `kinds` different values.
pub fn numbers(count: usize, seed: u64, low: i32, kinds: u64) -> Vec<f64> {
    let mixed = |index: u64| {
        ((index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) ^ seed << 20)
            .wrapping_mul(0xD6E8_FEB8_6659_FD93)
            >> 40
    };
    (0..count as u64).map(|index| f64::from(low) + (mixed(index) % kinds) as f64).collect()
}

pub fn upload(device: &Device, element: ElementType, values: &[f64]) -> Buffer {
    let bytes =
        |value: &f64| element.encode(*value).to_le_bytes().into_iter().take(element.bits() / 8);
    let mut buffer = device.zeros(element, values.len()).unwrap();
    buffer.write_bytes(0, &Vec::from_iter(values.iter().flat_map(bytes))).unwrap();
    buffer
}

pub fn download(buffer: &Buffer) -> Vec<f64> {
    buffer
        .to_matrix(1, buffer.len(), RowMajor)
        .and_then(|it: Matrix| it.converted(F64)?.to_vec())
        .unwrap()
}

#[derive(Clone, Debug)]
pub struct Case {
    pub types: [ElementType; 2],
    pub sizes: Vec<usize>,
    /// The rows past the last end.
    pub tail: usize,
    /// D's columns; and K, or if the groups are along it, D's rows.
    pub n: usize,
    pub k: usize,
    pub weights: Layout,
    pub along_k: bool,
    pub gathers: bool,
    pub gated: bool,
    pub weighs_rows: bool,
    /// A bias and ReLU; along K, a C.
    pub has_epilogue: bool,
    /// The channels and depth of A's blocks and of B's, where zero is all.
    pub blocks: Option<[[usize; 2]; 2]>,
    pub powers_of_two: bool,
}

pub struct Data {
    pub a: Vec<f64>,
    pub b: Vec<f64>,
    pub ends: Vec<i32>,
    pub indices: Vec<i32>,
    row_weights: Vec<f64>,
    bias: Vec<f64>,
    c: Vec<f64>,
    scales: [Vec<f64>; 2],
}

const SOURCE_ROWS: usize = 37;

fn count(extent: usize, block: usize) -> usize {
    if block == 0 { 1 } else { extent.div_ceil(block) }
}

impl Case {
    pub fn new(input: ElementType, sizes: &[usize], n: usize, k: usize) -> Self {
        Self {
            types: [
                input,
                if input.is_integer() || input == F64 { input.accumulator() } else { Bf16 },
            ],
            sizes: sizes.to_vec(),
            tail: 3,
            n,
            k,
            weights: ColMajor,
            along_k: false,
            gathers: false,
            gated: false,
            weighs_rows: false,
            has_epilogue: false,
            blocks: None,
            powers_of_two: false,
        }
    }

    pub fn fused(self) -> Self {
        Self { gathers: true, gated: true, weighs_rows: true, has_epilogue: true, ..self }
    }

    pub fn rows(&self) -> usize {
        self.sizes.iter().sum::<usize>() + self.tail
    }

    fn width(&self) -> usize {
        self.n << u8::from(self.gated)
    }

    fn scales(&self, side: usize) -> Option<Scales> {
        let [channels, depth] = self.blocks?[side].map(|it| if it == 0 { usize::MAX } else { it });
        let scales = Scales::per_block(channels, depth);
        Some(if self.powers_of_two { scales.powers_of_two() } else { scales })
    }

    pub fn problem(&self) -> grouped::Problem {
        let (groups, [input, output]) = (self.sizes.len(), self.types);
        if self.along_k {
            let product = Problem::new(Shape::new(self.k, self.n, self.rows()), input)
                .output(output)
                .layouts([ColMajor, RowMajor, RowMajor]);
            return grouped::Problem::along_k(product.beta(f64::from(self.has_epilogue)), groups);
        }
        let product = Problem::new(Shape::new(self.rows(), self.n, self.k), input)
            .output(output)
            .layouts([RowMajor, self.weights, RowMajor])
            .a_scales(self.scales(0))
            .b_scales(self.scales(1))
            .bias(self.has_epilogue)
            .activation(if self.has_epilogue { Activation::Relu } else { Activation::None });
        let problem =
            grouped::Problem::new(product, groups).gated(self.gated).row_weights(self.weighs_rows);
        if self.gathers { problem.gathering_from(SOURCE_ROWS) } else { problem }
    }

    /// What must not be read is NaN, or an index out of range.
    pub fn data(&self) -> Data {
        let ([a, b, d], groups) = (self.problem().lengths().unwrap(), self.sizes.len());
        let (used, low) = (self.rows() - self.tail, if self.types[0] == U8 { 0 } else { -1 });
        let sources = if self.gathers { SOURCE_ROWS } else { self.rows() };
        let [of_a, of_b] = self.blocks.unwrap_or_default();
        let tables = [
            if of_a == [0, 0] { groups } else { sources * count(self.k, of_a[1]) },
            groups * count(self.width(), of_b[0]) * count(self.k, of_b[1]),
        ];
        let mut data = Data {
            a: numbers(a, 1, low, 3),
            b: numbers(b, 2, low, 3),
            ends: self
                .sizes
                .iter()
                .scan(0, |end, size| Some(*end + *size as i32).inspect(|it| *end = *it))
                .collect(),
            indices: numbers(self.rows(), 3, 0, SOURCE_ROWS as u64)
                .into_iter()
                .map(|it| it as i32)
                .collect(),
            row_weights: numbers(self.rows(), 4, -2, 5),
            bias: numbers(groups * self.width(), 5, -3, 7),
            c: numbers(if self.along_k { d } else { 0 }, 6, -3, 7),
            scales: [0, 1].map(|side| {
                numbers(tables[side], 7 + side as u64, -1, 3).into_iter().map(f64::exp2).collect()
            }),
        };
        data.indices[used..].fill(i32::MAX);
        data.row_weights[used..].fill(f64::NAN);
        if !self.gathers && !self.types[0].is_integer() {
            data.a[used * self.k..].fill(f64::NAN);
        }
        data
    }

    fn element(&self, data: &Data, group: usize, source: Option<usize>, col: usize) -> f64 {
        let scale = |side: usize, channel: usize, depth: usize| {
            let Some([channels, deep]) = self.blocks.map(|it| it[side]) else { return 1.0 };
            let within = channel.checked_div(channels).unwrap_or(0) * count(self.k, deep)
                + depth.checked_div(deep).unwrap_or(0);
            let table = if side == 1 {
                count(self.width(), channels) * count(self.k, deep)
            } else {
                usize::from(channels == 0)
            };
            data.scales[side][group * table + within]
        };
        let term = |row: usize, depth: usize| {
            let within = if self.weights == ColMajor {
                col * self.k + depth
            } else {
                depth * self.width() + col
            };
            data.a[row * self.k + depth]
                * data.b[group * self.width() * self.k + within]
                * scale(0, row, depth)
                * scale(1, col, depth)
        };
        let sum: f64 = source.map_or(0.0, |row| (0..self.k).map(|depth| term(row, depth)).sum());
        sum + if self.has_epilogue { data.bias[group * self.width() + col] } else { 0.0 }
    }

    /// A wrong end counts as the nearest right one, and a row whose index is wrong is zeros.
    pub fn expected(&self, data: &Data) -> Vec<f64> {
        let (n, k, mut start) = (self.n, self.k, 0);
        let mut d =
            vec![0.0; if self.along_k { self.sizes.len() * k * n } else { self.rows() * n }];
        for (group, end) in data.ends.iter().enumerate() {
            let end = (*end.max(&0) as usize).clamp(start, self.rows());
            let rows = std::mem::replace(&mut start, end)..end;
            for at in (0..k * n).filter(|_| self.along_k) {
                let sum: f64 = rows
                    .clone()
                    .map(|row| data.a[row * k + at / n] * data.b[row * n + at % n])
                    .sum();
                d[group * k * n + at] =
                    sum + if self.has_epilogue { data.c[group * k * n + at] } else { 0.0 };
            }
            for (row, col) in
                rows.filter(|_| !self.along_k).flat_map(|row| (0..n).map(move |col| (row, col)))
            {
                let source = if self.gathers {
                    usize::try_from(data.indices[row]).ok().filter(|it| *it < SOURCE_ROWS)
                } else {
                    Some(row)
                };
                let mut value = self.element(data, group, source, col);
                value = if self.has_epilogue && value < 0.0 { 0.0 } else { value };
                value *= if self.gated { self.element(data, group, source, n + col) } else { 1.0 };
                d[row * n + col] =
                    value * if self.weighs_rows { data.row_weights[row] } else { 1.0 };
            }
        }
        d.into_iter().map(|value| self.types[1].decode(self.types[1].encode(value))).collect()
    }

    pub fn run(&self, plan: &Plan, data: &Data, d: &mut Buffer) -> wavemma::Result<()> {
        let (device, [input, output]) = (plan.device(), self.types);
        let optional =
            |has_it: bool, element, values: &[f64]| has_it.then(|| upload(device, element, values));
        let (a, b, ends) = (
            upload(device, input, &data.a),
            upload(device, input, &data.b),
            device.upload(&data.ends)?,
        );
        let indices = self.gathers.then(|| device.upload(&data.indices)).transpose()?;
        let row_weights = optional(self.weighs_rows, F32, &data.row_weights);
        let bias = optional(
            self.has_epilogue && !self.along_k,
            plan.problem().product().bias_type(),
            &data.bias,
        );
        let c = optional(self.has_epilogue && self.along_k, output, &data.c);
        let scales = data.scales.each_ref().map(|it| {
            optional(self.blocks.is_some(), if self.powers_of_two { E8M0 } else { F32 }, it)
        });
        let inputs = Inputs::new(&a, &b, &ends)
            .indices(indices.as_ref())
            .row_weights(row_weights.as_ref())
            .bias(bias.as_ref())
            .c(c.as_ref());
        plan.run(&device.stream()?, inputs.scales(scales.each_ref().map(Option::as_ref)), d)
    }

    #[track_caller]
    pub fn check_on(&self, plan: &Plan, data: &Data) {
        self.compare(plan, data, &self.expected(data));
    }

    #[track_caller]
    fn compare(&self, plan: &Plan, data: &Data, expected: &[f64]) {
        let (mut d, place) = (
            plan.output_buffer().unwrap(),
            format!("{} on {}: {self:?}", plan.kernel_name(), plan.device()),
        );
        self.run(plan, data, &mut d).unwrap_or_else(|error| panic!("{place}: {error}"));
        let found = download(&d);
        let differs = |at: &usize| {
            found[*at] != expected[*at] && !(found[*at].is_nan() && expected[*at].is_nan())
        };
        if let Some(at) = (0..expected.len()).find(differs) {
            panic!(
                "{place}: ({}, {}) is {}, not {}",
                at / self.n,
                at % self.n,
                found[at],
                expected[at]
            );
        }
    }

    pub fn plan(&self, device: &Device) -> Plan {
        Plan::new(device, self.problem())
            .unwrap_or_else(|error| panic!("{self:?} on {device}: {error}"))
    }

    #[track_caller]
    pub fn check(&self, device: &Device) {
        let plan = self.plan(device);
        self.check_on(&plan, &self.data());
        plan.check_routing().unwrap();
    }

    #[track_caller]
    pub fn check_each_kernel(&self, device: &Device) {
        let data = self.data();
        let expected = self.expected(&data);
        for name in Plan::candidates(device, self.problem()).unwrap() {
            let plan = Plan::builder(device, self.problem()).kernel(&name).build();
            self.compare(
                &plan.unwrap_or_else(|error| panic!("{name}, {self:?}: {error}")),
                &data,
                &expected,
            );
        }
    }
}
