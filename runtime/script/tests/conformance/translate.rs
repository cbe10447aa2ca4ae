//! Lua from the part of Rhai that shared cases keep to: `let`, calls, operators, lists, maps,
//! closures written `|| { ... }`, `fn name(...) { ... }`, `loop { ... }`, `throw "text"` and `()`.
//! There is no indexing, and a value is given back with `return`.

const WORDS: &[(&str, &str, Option<&str>)] = &[
    ("|| {", "function()", Some("end")),
    ("loop {", "while true do", Some("end")),
    (") {", ")", Some("end")),
    ("#{", "{", Some("}")),
    ("fn ", "function ", None),
    ("let ", "local ", None),
    ("throw ", "error", None),
    ("!=", "~=", None),
    ("&&", "and", None),
    ("||", "or", None),
    ("!", "not ", None),
    (" ()", " nil", None),
    ("//", "--", None),
    (": ", " = ", None),
    ("[", "{", None),
    ("]", "}", None),
];

pub fn to_lua(rhai: &str) -> String {
    let (mut lua, mut rest, mut closers) = (String::new(), rhai, Vec::new());
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        if letter == '"' {
            let is_end =
                |&at: &usize| rest.as_bytes()[at] == b'"' && rest.as_bytes()[at - 1] != b'\\';
            length = (1..rest.len()).find(is_end).unwrap() + 1;
            lua += &rest[..length];
        } else if let Some((word, translation, closer)) =
            WORDS.iter().find(|it| rest.starts_with(it.0))
        {
            length = word.len();
            lua += translation;
            closers.extend(closer);
        } else if letter == '}' {
            lua += closers.pop().unwrap();
        } else {
            lua.push(letter);
        }
        rest = &rest[length..];
    }
    lua
}
