//! Lists of shapes, as people and spreadsheets save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::catalogue::Shape;
use crate::error::{Error, Result};

const LARGEST_FILE: u64 = 16 << 20;
const SEPARATORS: [u8; 5] = *b"\t,;| ";

/// One line of a list of shapes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedShape {
    /// From the `name` column, else the shape itself as text.
    pub name: String,
    /// From the columns `m`, `n` and `k`.
    pub shape: Shape,
    /// From the column `experts`, in a list of grouped products. That has `rows` in the place of `m`.
    pub groups: Option<usize>,
}

/// Reads a table of up to 16 MiB with the columns `m`, `n`, `k` and perhaps `name`, in any order and
/// letter case; or of grouped products, with `experts` and `rows` in the place of `m`.
///
/// Tabs, commas, semicolons, bars or spaces separate them. Other columns, lines above the header,
/// empty lines and lines that start with `#` are passed over.
pub fn read_shapes(path: impl AsRef<Path>) -> Result<Vec<NamedShape>> {
    let (path, mut bytes) = (path.as_ref(), Vec::new());
    File::open(path)
        .and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes))
        .map_err(Error::io("read", path))?;
    if bytes.len() as u64 > LARGEST_FILE {
        return Err(Error::invalid(path.display(), "a list of shapes is at most 16 MiB; split it"));
    }
    let text = plain_lines(&encoding_rs::UTF_8.decode(&bytes).0);
    let parsed = SEPARATORS.iter().find_map(|&separator| parse(&text, separator));
    let no_header =
        "no line names the columns m, n and k; start the list with `name,m,n,k`, or for groups `name,experts,rows,n,k`".to_owned();
    parsed.unwrap_or(Err(no_header)).map_err(|rule| Error::invalid(path.display(), rule))
}

/// What follows the text, on a line of its own. Only a quote that never closes can take it in.
const END: &str = "\u{3}";

/// The `#` of a spreadsheet's column of row numbers, or of its `#N/A` or `#REF!`, starts no comment.
fn is_comment(line: &str) -> bool {
    let mut cells = line.trim_start().split(['\t', ',', ';', '|']).map(str::trim);
    let first = cells.next().unwrap_or_default();
    let is_error = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"].contains(&first);
    let is_column = first == "#" && cells.any(|cell| cell.eq_ignore_ascii_case("k"));
    first.starts_with("```") || first.starts_with('#') && !is_error && !is_column
}

/// The text with plain line ends, and its comments left empty.
fn plain_lines(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{FEFF}', "");
    let lines = text.lines().map(|line| if is_comment(line) { "" } else { line });
    Vec::from_iter(lines.chain([END])).join("\n")
}

/// Each line's number and cells, without the empty lines and a Markdown table's rule.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = (u64, Vec<String>)> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let cells = move |record: csv::StringRecord| {
        // Spaces line columns up, so a run of them is one separator.
        let cells =
            record.iter().filter(|cell| separator != b' ' || !cell.is_empty()).map(str::to_owned);
        // A record's position is that of the empty lines before it.
        let line = record.position().map_or(0, |at| {
            let empty = text.as_bytes()[at.byte() as usize..].iter().take_while(|it| **it == b'\n');
            at.line() + empty.count() as u64
        });
        (line, cells.collect::<Vec<_>>())
    };
    let has_content = |(_, cells): &(u64, Vec<String>)| {
        cells != &[END] && cells.iter().any(|cell| !cell.trim_matches(['-', ':']).is_empty())
    };
    reader.into_records().flatten().map(cells).filter(has_content)
}

/// `None` if no line is a header when cut at `separator`.
fn parse(text: &str, separator: u8) -> Option<Result<Vec<NamedShape>, String>> {
    let column = |cells: &[String], name: &str| {
        cells.iter().position(|cell| cell.eq_ignore_ascii_case(name))
    };
    let size_columns = |cells: &[String]| {
        let grouped = || Some((column(cells, "rows")?, Some(column(cells, "experts")?)));
        let (m, groups) = column(cells, "m").map(|m| (m, None)).or_else(grouped)?;
        Some(([m, column(cells, "n")?, column(cells, "k")?], groups))
    };
    let mut rows = rows(text, separator);
    let (header, sizes) =
        rows.find_map(|(_, cells)| size_columns(&cells).map(|sizes| (cells, sizes)))?;
    let count = |name: &str| header.iter().filter(|cell| cell.eq_ignore_ascii_case(name)).count();
    if let Some(name) = sizes
        .0
        .iter()
        .chain(&sizes.1)
        .map(|index| header[*index].to_lowercase())
        .find(|name| count(name) > 1)
    {
        return Some(Err(format!("it has two columns called {name}; rename or remove one")));
    }

    let shape = |(line, cells): (u64, Vec<String>)| {
        if cells.last().is_some_and(|cell| cell.ends_with(END)) {
            return Err(format!("line {line} opens a quote that never closes; close or remove it"));
        }
        if cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "line {line} has more cells than the header; quote a name that holds the separator"
            ));
        }
        let number = |index: usize| {
            let cell = cells.get(index).map_or("", String::as_str);
            whole_number(cell).ok_or_else(|| {
                format!(
                    "line {line}: {} is `{cell}`, but must be a whole number in plain digits",
                    header[index]
                )
            })
        };
        let [m, n, k] = sizes.0.map(number);
        let (shape, groups) = (Shape::new(m?, n?, k?), sizes.1.map(number).transpose()?);
        let name = column(&header, "name")
            .and_then(|index| cells.get(index))
            .filter(|name| !name.is_empty());
        if name.is_some_and(|name| name.eq_ignore_ascii_case("total")) {
            return Err(format!(
                "line {line} looks like a spreadsheet's total; remove or rename it"
            ));
        }
        Ok(NamedShape { name: name.cloned().unwrap_or(shape.to_string()), shape, groups })
    };
    // Lists that were joined end to end repeat their header.
    let shapes: Result<Vec<_>, _> =
        rows.filter(|(_, cells)| size_columns(cells) != Some(sizes)).map(shape).collect();
    Some(shapes.and_then(|shapes| {
        if shapes.is_empty() { Err("it has a header and no shapes".to_owned()) } else { Ok(shapes) }
    }))
}

/// Takes a whole number that can mean nothing else, whatever the spreadsheet's language: `4096`, `4096.0`,
/// `4,096` or `4.096E+03`. Neither `16.000` is one, nor `024`, which a separator may have cut from `1,024`.
fn whole_number(cell: &str) -> Option<usize> {
    static FORMS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let whole = r"^(?:(\+?\d+)(?:[.,]00?)?|([1-9]\d{0,2}(?:[.,'_ \x{A0}\x{202F}]\d{3})+))$";
        [whole, r"^(?:0\d\d|\d+[.,]000)$"].map(|form| Regex::new(form).expect("it is valid"))
    });
    if cell.contains(['e', 'E']) {
        let value = cell.replace(',', ".").parse::<f64>().ok()?;
        return num_traits::cast(value).filter(|whole: &usize| *whole as f64 == value);
    }
    let (_, [digits]) = FORMS[0].captures(cell).filter(|_| !FORMS[1].is_match(cell))?.extract();
    digits.replace(|it: char| !it.is_ascii_digit(), "").parse().ok()
}
