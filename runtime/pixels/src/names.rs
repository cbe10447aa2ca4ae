//! Turning names from scripts into file names that work on every system.

use sha2::{Digest, Sha256};

/// Leaves room for `.expected.json` within the usual 255 bytes.
const LONGEST: usize = 200;
const DEVICES: [&str; 4] = ["CON", "PRN", "AUX", "NUL"];

fn is_forbidden(character: char) -> bool {
    character.is_control() || r#"/\<>:"|?*"#.contains(character)
}

/// Why some system cannot have a file of this name, if so.
pub(crate) fn fault_in(name: &str) -> Option<String> {
    let stem = name.split('.').next().unwrap_or(name).to_ascii_uppercase();
    let is_port = matches!(
        stem.as_bytes(),
        [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9']
    );
    if name.is_empty() {
        Some("a file's name cannot be empty".to_owned())
    } else if let Some(character) = name.chars().find(|&character| is_forbidden(character)) {
        Some(format!("not every system allows {character:?} in a file's name"))
    } else if name.ends_with(['.', ' ']) {
        Some("not every system allows a file's name to end in a dot or a space".to_owned())
    } else if is_port || DEVICES.contains(&stem.as_str()) {
        Some(format!("Windows keeps the name {stem} for a device"))
    } else {
        (name.len() > LONGEST).then(|| format!("the limit for a file's name is {LONGEST} bytes"))
    }
}

/// The name itself if a file can have it, or else a likeness that no other name is given.
pub fn file_name_for(name: &str) -> String {
    if fault_in(name).is_none() {
        return name.to_owned();
    }
    let plain =
        |character| if is_forbidden(character) || character == '.' { '_' } else { character };
    let likeness: String = name.chars().take(40).map(plain).collect();
    format!("{likeness}-{}", hex::encode(&Sha256::digest(name)[..4]))
}
