//! Measurements as a table for a spreadsheet, and as a chart.

use std::fmt::Write;

use super::Measurement;

/// One row for each measurement, under a header.
pub fn to_csv(measurements: &[Measurement]) -> String {
    const IN_MEMORY: &str = "writing to memory cannot fail";
    // A spreadsheet would run a cell that starts like a formula.
    let as_text = |text: &str| {
        let quote = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        format!("{quote}{text}")
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    let header = "name m n k dtype kernel tflops peer_tflops ratio verified device clock_mhz \
        dense_ratio launch_us peer_launch_us workspace_bytes peer bandwidth_ratio groups microseconds peer_microseconds";
    table.write_record(header.split(' ')).expect(IN_MEMORY);
    for it in measurements {
        let problem = (as_text(&it.name), it.m, it.n, it.k, it.dtype, &it.kernel);
        let result =
            (it.tflops, it.peer_tflops, it.ratio, it.verified, as_text(&it.device), it.clock_mhz);
        let costs = (it.launch_us, it.peer_launch_us, it.workspace_bytes);
        let on_cpu = (&it.peer, it.bandwidth_ratio);
        table
            .serialize((
                problem,
                result,
                it.dense_ratio,
                costs,
                on_cpu,
                (it.groups, it.microseconds, it.peer_microseconds),
            ))
            .expect(IN_MEMORY);
    }
    let bytes = table.into_inner().expect(IN_MEMORY);
    String::from_utf8_lossy(&bytes).into_owned()
}

/// XML has no way to write a control character.
fn escaped(text: &str) -> String {
    let is_legal = |it: char| !it.is_control() && !matches!(it, '\u{FFFE}' | '\u{FFFF}');
    let legal: String = text.chars().map(|it| if is_legal(it) { it } else { ' ' }).collect();
    html_escape::encode_text(&legal).into_owned()
}

const OURS: &str = "#0b6bcb";
const PEER: &str = "#9aa4b0";

fn document([width, height]: [f64; 2], title: &str, parts: &[String]) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"12\">\n\
        <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n\
        <text x=\"12\" y=\"20\" font-weight=\"bold\">{}</text>\n{}\n</svg>\n",
        escaped(title),
        parts.join("\n")
    )
}

/// An SVG chart with a bar for each measurement, and one under it for its peer. Of more than 50 that have a
/// peer, it shows the spread instead: a dot for each, with its ratio over the peer's time.
pub fn to_svg(measurements: &[Measurement]) -> String {
    const MOST_BARS: usize = 50;
    let dots = measurements.iter().filter_map(|it| Some((it, [it.peer_microseconds?, it.ratio?])));
    match Vec::from_iter(dots) {
        dots if dots.len() > MOST_BARS => spread(&dots),
        _ => bars(measurements),
    }
}

/// Each dot has the peer's microseconds and the ratio. Both axes are logarithmic.
fn spread(dots: &[(&Measurement, [f64; 2])]) -> String {
    /// In pixels: where the plot starts and ends, along each axis.
    const SPANS: [[f64; 2]; 2] = [[50.0, 700.0], [310.0, 36.0]];
    const LEVELS: [f64; 11] = [0.25, 0.5, 0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0, 4.0];
    let ranges = [0, 1].map(|axis| {
        let values = dots.iter().map(|it| it.1[axis]);
        [values.clone().fold(f64::MAX, f64::min) / 1.05, values.fold(0.0, f64::max) * 1.05]
    });
    let place = |axis: usize, value: f64| {
        let ([least, most], [start, end]) = (ranges[axis], SPANS[axis]);
        start + (end - start) * (value / least).ln() / (most / least).ln()
    };
    let is_inside = |axis: usize, value: &f64| (ranges[axis][0]..ranges[axis][1]).contains(value);
    let ([left, right], bottom) = (SPANS[0], SPANS[1][0]);
    let levels = LEVELS.iter().filter(|it| is_inside(1, it)).map(|&level| {
        let (y, colour) = (place(1, level), if level == 1.0 { "black" } else { "#d5dae0" });
        format!(r#"<path d="M{left} {y:.1}H{right}" stroke="{colour}"/><text x="12" y="{:.1}">{level}×</text>"#, y + 4.0)
    });
    let times = (0..9).map(|power| 10f64.powi(power)).filter(|it| is_inside(0, it)).map(|time| {
        format!(
            r#"<text x="{:.1}" y="{}" text-anchor="middle">{time} µs</text>"#,
            place(0, time),
            bottom + 18.0
        )
    });
    let circles = dots.iter().map(|(it, [time, ratio])| {
        let (x, y, name) = (place(0, *time), place(1, *ratio), escaped(&it.name));
        format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{OURS}" opacity="0.6"><title>{name}</title></circle>"#)
    });
    let first = dots[0].0;
    let title = format!(
        "{} GEMM on {}: our speed over the peer's, by the peer's time",
        first.dtype, first.device
    );
    document(
        [right + 20.0, bottom + 30.0],
        &title,
        &Vec::from_iter(levels.chain(times).chain(circles)),
    )
}

fn bars(measurements: &[Measurement]) -> String {
    /// In pixels: the names, the longest bar, the figures after it, the heading, and each row.
    const LEFT: f64 = 150.0;
    const LONGEST: f64 = 460.0;
    const RIGHT: f64 = 110.0;
    const TOP: usize = 52;
    const ROW: usize = 28;

    let speeds = measurements.iter().flat_map(|it| [it.tflops, it.peer_tflops.unwrap_or(0.0)]);
    let scale = LONGEST / speeds.fold(f64::MIN_POSITIVE, f64::max);
    let (width, height) = (LEFT + LONGEST + RIGHT, TOP + ROW * measurements.len() + 8);
    let title =
        measurements.first().map(|it| format!("{} GEMM on {}, TFLOP/s", it.dtype, it.device));
    let mut parts = Vec::new();
    let has_peer = measurements.iter().any(|it| it.ratio.is_some());
    let legend = [(LEFT, OURS, "wavemma"), (LEFT + 100.0, PEER, "its peer")];
    for (x, colour, label) in legend.into_iter().filter(|_| has_peer) {
        parts.push(format!(r#"<rect x="{x}" y="30" width="10" height="10" fill="{colour}"/>"#));
        parts.push(format!(r#"<text x="{}" y="39">{label}</text>"#, x + 14.0));
    }
    for (row, y) in measurements.iter().zip((TOP..).step_by(ROW)) {
        let [ours, peer] = [row.tflops, row.peer_tflops.unwrap_or(0.0)].map(|speed| speed * scale);
        let mut figure = format!("{:.*}", if row.tflops < 10.0 { 3 } else { 0 }, row.tflops);
        row.ratio.iter().for_each(|ratio| _ = write!(figure, " ({ratio:.2}×)"));
        parts.extend([
            format!(
                r#"<text x="{}" y="{}" text-anchor="end">{}</text>"#,
                LEFT - 8.0,
                y + 15,
                escaped(&row.name)
            ),
            format!(r#"<rect x="{LEFT}" y="{y}" width="{ours:.1}" height="11" fill="{OURS}"/>"#),
            format!(
                r#"<rect x="{LEFT}" y="{}" width="{peer:.1}" height="11" fill="{PEER}"/>"#,
                y + 11
            ),
            format!(
                r#"<text x="{:.1}" y="{}">{figure}</text>"#,
                LEFT + ours.max(peer) + 6.0,
                y + 15
            ),
        ]);
    }
    document([width, height as f64], &title.unwrap_or_default(), &parts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Device, ElementType, Problem, Shape};

    #[test]
    fn many_ratios_are_drawn_as_dots_with_the_faster_ones_higher() {
        let (device, problem) =
            (Device::open("cpu").unwrap(), Problem::new(Shape::new(1, 1, 1), ElementType::F32));
        let timed = |index| {
            Measurement::new(
                "<",
                (&device, &problem, 0),
                String::new(),
                1e-5,
                Some(f64::from(index) * 2e-7),
            )
        };
        let chart = to_svg(&Vec::from_iter((20..80).map(timed)));
        let height = |dot: &str| dot.split('"').next().unwrap().parse::<f64>().unwrap();
        let heights = Vec::from_iter(chart.split("cy=\"").skip(1).map(height));
        assert!(heights.len() == 60 && heights.is_sorted_by(|one, next| one > next), "{chart}");
        assert!(
            chart.contains("<title>&lt;</title>")
                && chart.contains(">10 µs<")
                && chart.contains(">1×<")
        );
    }
}
