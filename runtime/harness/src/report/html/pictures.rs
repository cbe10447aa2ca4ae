//! Puts the files that go with failures into the page.

use std::fmt::Write as _;

use base64::prelude::{BASE64_STANDARD, Engine};
use tickwright_core::event::Attachment;

use crate::report::draw::role_name;
use crate::report::text::markup;

/// What one page may hold of pictures. Those past it are only named.
const BUDGET: u64 = 128 << 20;
const SIGNATURES: [(&[u8], &str); 3] =
    [(b"\x89PNG", "png"), (b"\xff\xd8\xff", "jpeg"), (b"RIFF", "webp")];

/// The pictures of one page.
#[derive(Default)]
pub struct Pictures {
    bytes: u64,
}

impl Pictures {
    /// A gallery of the files that are pictures, and a list of all.
    pub fn show(&mut self, files: &[Attachment]) -> String {
        let (mut gallery, mut list) = (String::new(), String::new());
        for file in files {
            let (role, path) = (role_name(file.role), markup(&file.path));
            let aside = match self.data_url(&file.path) {
                Ok(Some(url)) => {
                    let _ = write!(
                        gallery,
                        r#"<figure data-role="{role}"><img alt="{role}" src="{url}"><figcaption>{role}</figcaption></figure>"#
                    );
                    ""
                }
                Ok(None) => "",
                Err(why) => why,
            };
            let _ = write!(list, "<dt>{role}</dt><dd><code>{path}</code> {aside}</dd>");
        }
        let wrap = |open, inside: String, close| match inside.is_empty() {
            true => inside,
            false => format!("<{open}>{inside}</{close}>\n"),
        };
        [wrap(r#"div class="gallery""#, gallery, "div"), wrap(r#"dl class="files""#, list, "dl")]
            .concat()
    }

    /// A picture as an address that holds it; nothing for a file that is no picture. The paths may
    /// come from another machine's JSON, so no other sort of file is ever put in the page.
    pub fn data_url(&mut self, path: &str) -> Result<Option<String>, &'static str> {
        const ABSENT: &str = "(not here when this report was made)";
        let metadata = std::fs::metadata(path).ok().filter(|it| it.is_file()).ok_or(ABSENT)?;
        if self.bytes + metadata.len() > BUDGET {
            return Err("(left out: the page's limit for pictures is 128 MiB)");
        }
        let bytes = std::fs::read(path).map_err(|_| ABSENT)?;
        Ok(SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, kind)| {
            self.bytes += metadata.len();
            format!("data:image/{kind};base64,{}", BASE64_STANDARD.encode(&bytes))
        }))
    }
}
