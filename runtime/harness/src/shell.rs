//! Commands for the user to paste into a shell.

use std::borrow::Cow;

/// One word of a command, whatever it holds.
pub fn quote(word: &str) -> Cow<'_, str> {
    if !cfg!(windows) {
        let quoter = shlex::Quoter::new().allow_nul(true);
        return quoter.quote(word).expect("only a nul is ever refused");
    }
    // PowerShell's rule. It takes curly quotes for straight ones.
    let is_plain = |c: char| c.is_alphanumeric() || r"-_./\:=".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.into();
    }
    let doubled = |c| std::iter::repeat_n(c, if "'‘’‚‛".contains(c) { 2 } else { 1 });
    format!("'{}'", word.chars().flat_map(doubled).collect::<String>()).into()
}

/// A command with more words after it.
pub fn extend(command: &str, words: &[impl AsRef<str>]) -> String {
    words.iter().fold(command.to_owned(), |line, word| format!("{line} {}", quote(word.as_ref())))
}

#[cfg(all(test, unix))]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_shell_reads_back_the_same_words(
            words in prop::collection::vec(r#"[a-c '"$`\\!*;&|<>(){}#~é\n-]{0,8}"#, 1..4),
        ) {
            let line = super::extend(r"printf '%s\0'", &words);
            let printed = std::process::Command::new("sh").args(["-c", &line]).output().unwrap();
            prop_assert_eq!(String::from_utf8(printed.stdout).unwrap(), words.join("\0") + "\0");
        }
    }
}
