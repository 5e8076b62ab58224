//! A lane map as SVG.

use super::Chart;

const CELL_HEIGHT: usize = 32;
/// Room for the rows' numbers, and for the columns'.
const MARGIN: usize = 30;
const HEADING_HEIGHT: usize = 46;
/// Generous widths of a letter, in the cells and in the title.
const LETTER_WIDTH: usize = 8;
const TITLE_LETTER_WIDTH: usize = 9;

/// The lanes of a group of 16 share a hue, and neighbours differ in shade.
fn colour(lane: usize) -> &'static str {
    [["#cfe3f7", "#a9cdf0"], ["#fde3c4", "#facb94"], ["#d3eecf", "#aedfa8"], ["#ead7f3", "#d7b6e8"]]
        [lane / 16 % 4][lane % 2]
}

impl Chart {
    /// A picture of the matrix, each element marked with its lane and register. After a look-up the
    /// other elements are blank.
    pub fn svg(&self) -> String {
        let ([blocks, rows, cols], cells) = (self.extents, self.cells());
        let longest = cells
            .values()
            .map(|it| Self::lanes_of(it).len().max(self.register(&it[0]).len() - 1))
            .max();
        let cell_width = LETTER_WIDTH * longest.unwrap_or(0).max(3) + 12;
        let block_height = MARGIN + rows * CELL_HEIGHT;
        let width = (2 * MARGIN + cols * cell_width)
            .max(2 * MARGIN + TITLE_LETTER_WIDTH * self.title.len());
        let height = HEADING_HEIGHT + blocks * block_height + MARGIN / 2;
        let text = |x: usize, y: usize, style: &str, words: &dyn std::fmt::Display| {
            format!("<text x=\"{x}\" y=\"{y}\"{style}>{words}</text>")
        };
        let (small, heading) = (
            " font-size=\"10\" fill=\"#444\"",
            " text-anchor=\"start\" font-size=\"15\" font-weight=\"bold\"",
        );

        // All the words are the catalogue's or ours, and need no escaping.
        let mut lines = vec![
            format!(
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"13\" text-anchor=\"middle\">"
            ),
            format!("<rect width=\"{width}\" height=\"{height}\" fill=\"white\"/>"),
            text(MARGIN, 22, heading, &self.title),
            text(
                MARGIN,
                40,
                " text-anchor=\"start\" fill=\"#444\"",
                &format_args!("In each cell: {}.", self.legend()),
            ),
        ];
        for block in 0..blocks {
            let top = HEADING_HEIGHT + block * block_height + MARGIN;
            if blocks > 1 {
                lines.push(text(
                    MARGIN / 2,
                    top - 6,
                    " font-weight=\"bold\"",
                    &format_args!("#{block}"),
                ));
            }
            lines.extend(
                (0..cols).map(|col| {
                    text(MARGIN + col * cell_width + cell_width / 2, top - 6, small, &col)
                }),
            );
            for row in 0..rows {
                let y = top + row * CELL_HEIGHT;
                lines.push(text(MARGIN / 2, y + 20, small, &row));
                for col in 0..cols {
                    let (x, holders) = (MARGIN + col * cell_width, cells.get(&[block, row, col]));
                    let fill = holders.map_or("#f2f2f2", |holders| colour(holders[0].lane));
                    let mut cell = format!(
                        "<rect x=\"{x}\" y=\"{y}\" width=\"{cell_width}\" height=\"{CELL_HEIGHT}\" fill=\"{fill}\" stroke=\"white\"/>"
                    );
                    if let Some(holders) = holders {
                        cell += &text(x + cell_width / 2, y + 15, "", &Self::lanes_of(holders));
                        cell +=
                            &text(x + cell_width / 2, y + 27, small, &self.register(&holders[0]));
                    }
                    lines.push(cell);
                }
            }
        }
        lines.join("\n") + "\n</svg>"
    }
}
