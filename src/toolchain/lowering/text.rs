//! Reading pieces of LLVM's textual IR, and of assembly.

/// The index of the first of `stops` that is outside all brackets and quotes; else the text's end.
pub(super) fn find_outside(text: &str, stops: &[u8]) -> usize {
    let (mut depth, mut is_quoted) = (0, false);
    for (index, byte) in text.bytes().enumerate() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            _ if depth == 0 && stops.contains(&byte) => return index,
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// The parts between such `stops`, trimmed, but for empty ones.
pub(super) fn split_outside<'a>(mut text: &'a str, stops: &[u8]) -> Vec<&'a str> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        let (part, rest) = text.split_at(find_outside(text, stops));
        parts.extend(Some(part.trim()).filter(|part| !part.is_empty()));
        text = rest.get(1..).unwrap_or_default();
    }
    parts
}

/// The type that an argument or a parameter starts with.
pub(super) fn type_of(argument: &str) -> &str {
    &argument[..find_outside(argument, b" ")]
}

/// What lies between the parentheses that `text` starts with, and what follows them.
pub(super) fn in_parentheses(text: &str) -> (&str, &str) {
    let inside = text.get(1..).unwrap_or_default();
    let (arguments, rest) = inside.split_at(find_outside(inside, b")"));
    (arguments, rest.get(1..).unwrap_or_default())
}

/// The size of a number, a pointer, or a vector or an array of them.
pub(super) fn bytes_of(kind: &str) -> Option<usize> {
    if let Some((count, element)) =
        kind.strip_prefix(['<', '[']).and_then(|it| it[..it.len() - 1].split_once(" x "))
    {
        return Some(count.parse::<usize>().ok()? * bytes_of(element)?);
    }
    match kind {
        "half" | "bfloat" => Some(2),
        "float" => Some(4),
        "double" | "ptr" => Some(8),
        _ => Some(kind.strip_prefix('i')?.parse::<usize>().ok()?.div_ceil(8)),
    }
}

/// The global's name that `text` starts with, after its `@`, with its quotes if it has any.
pub(super) fn symbol(text: &str) -> &str {
    match text.strip_prefix('"').and_then(|rest| rest.find('"')) {
        Some(end) => &text[..end + 2],
        None => text
            .split(|it: char| !it.is_ascii_alphanumeric() && !"._$-".contains(it))
            .next()
            .unwrap_or_default(),
    }
}

/// The globals that a line names.
pub(super) fn symbols(line: &str) -> impl Iterator<Item = &str> {
    line.match_indices('@').map(|(at, _)| symbol(&line[at + 1..]))
}

/// The number that follows `before`.
pub(super) fn number_after(text: &str, before: &str) -> Option<usize> {
    text.split_once(before)?.1.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}

/// A string's text, given what stands between its quotes.
pub(super) fn unescaped(literal: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), literal);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let code = escaped.get(..2).and_then(|it| u8::from_str_radix(it, 16).ok());
        bytes.extend(plain.bytes().chain([code.unwrap_or(b'\\')]));
        rest = escaped.get(if code.is_some() { 2 } else { 1 }..).unwrap_or_default();
    }
    String::from_utf8_lossy(&[&bytes, rest.as_bytes()].concat()).into_owned()
}

/// `line` without each `start` and what follows that up to `end`.
pub(super) fn without(line: &str, start: &str, end: char) -> String {
    let mut parts = line.split(start);
    let first = parts.next().unwrap_or_default();
    parts.fold(first.to_owned(), |kept, part| kept + part.split_once(end).map_or("", |it| it.1))
}
