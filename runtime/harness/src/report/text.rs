//! Users' text made fit to show, and small turns of phrase.

use std::borrow::Cow;
use std::fmt::Display;

/// What to show for a character that would move the cursor, reorder the text, or is not allowed
/// in XML.
pub fn stand_in(character: char) -> Option<char> {
    match character {
        '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(character)),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}'
        | '\u{2028}'..='\u{202e}'
        | '\u{2066}'..='\u{2069}'
        | '\u{fffe}'
        | '\u{ffff}' => Some(char::REPLACEMENT_CHARACTER),
        _ => None,
    }
}

fn replace<'a>(text: &'a str, keep: &[char]) -> Cow<'a, str> {
    let replacement = |character| stand_in(character).filter(|_| !keep.contains(&character));
    match text.chars().any(|character| replacement(character).is_some()) {
        true => text.chars().map(|it| replacement(it).unwrap_or(it)).collect(),
        false => text.into(),
    }
}

/// Text that stays on one line and holds no control code.
pub fn line(text: &str) -> Cow<'_, str> {
    replace(text, &[])
}

/// Text that holds no control code but tabs and line ends.
pub fn block(text: &str) -> Cow<'_, str> {
    replace(text, &['\n', '\t'])
}

/// What a program printed, without its colours, as a [`block`].
pub fn printed(output: &str) -> String {
    // Line by line, or an escape sequence that never ends would swallow all the rest.
    let plain = |line: &str| match line.contains('\x1b') {
        true => block(&anstream::adapter::strip_str(line).to_string()).into_owned() + "\n",
        false => block(line).into_owned() + "\n",
    };
    output.lines().map(plain).collect()
}

/// Text for HTML or XML, between tags or in a quoted attribute.
pub fn markup(text: &str) -> Cow<'_, str> {
    let text = block(text);
    if !text.contains(['&', '<', '>', '"', '\'']) {
        return text;
    }
    let entities = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&#39;")];
    entities.iter().fold(text.into_owned(), |text, (from, to)| text.replace(*from, to)).into()
}

/// "1 suite", "2 suites".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "0.4 ms", "35 ms", "1.2 s", "3 min 5 s".
pub fn duration(micros: u64) -> String {
    match micros {
        0..9_950 => format!("{:.1} ms", micros as f64 / 1e3),
        9_950..999_500 => format!("{:.0} ms", micros as f64 / 1e3),
        999_500..60_000_000 => format!("{:.1} s", micros as f64 / 1e6),
        _ => format!("{} min {} s", micros / 60_000_000, micros / 1_000_000 % 60),
    }
}

/// Rising numbers, with runs of them joined: "1, 4..7, 9".
pub fn ranges(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).map(|run| match run {
        [first, _, .., last] => format!("{first}..{last}"),
        _ => run.iter().map(u64::to_string).collect::<Vec<_>>().join(", "),
    });
    runs.collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_are_shown_and_not_obeyed() {
        assert_eq!(line("a\x1b[2J\nb\u{2028}"), "a␛[2J␊b\u{fffd}");
        assert_eq!(printed("\x1b[31mred\x1b[0m\r\n\x1b]0;open\nnext\0"), "red\n\nnext␀\n");
        assert_eq!(markup("<a href='&'>\x0c"), "&lt;a href=&#39;&amp;&#39;&gt;␌");
    }

    #[test]
    fn phrases_read_well() {
        assert_eq!(
            ranges(&[1, 4, 5, 6, 7, 9, 10, u64::MAX]),
            format!("1, 4..7, 9, 10, {}", u64::MAX)
        );
        let shown = [400, 35_000, 999_999, 185_000_000].map(duration);
        assert_eq!(shown, ["0.4 ms", "35 ms", "1.0 s", "3 min 5 s"]);
    }
}
