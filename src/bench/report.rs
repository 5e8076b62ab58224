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

/// An SVG chart with a bar for each measurement, and one under it for its peer.
pub fn to_svg(measurements: &[Measurement]) -> String {
    const OURS: &str = "#0b6bcb";
    const PEER: &str = "#9aa4b0";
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
    let mut parts = vec![
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        format!(
            r#"<text x="12" y="20" font-weight="bold">{}</text>"#,
            escaped(&title.unwrap_or_default())
        ),
    ];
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
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" font-family=\"sans-serif\" font-size=\"12\">\n{}\n</svg>\n",
        parts.join("\n")
    )
}
