//! The reference, for people.

use std::fmt::Write as _;

use super::{Definition, Function, GENERATED, Reference, Shape, VARS_DOC, one_line, type_text};

const INTRODUCTION: &str = "\
Lua and Rhai have the same names. A table, `{ a = 1 }`, is a map in Rhai, `#{ a: 1 }`; a method, \
`image:save(path)`, is `image.save(path)`; and nil is `()`. A parameter with `?` may be left out. \
The types with capitals are under [Types](#types).";

pub fn markdown(reference: &Reference) -> String {
    let mut out = format!(
        "<!-- {GENERATED} -->\n\n# Script API of the {} host\n\n{INTRODUCTION}\n",
        reference.host
    );
    for (heading, functions) in reference.groups() {
        let rows = functions.iter().map(|it| vec![signatures(it), it.doc.to_owned()]);
        let _ = write!(out, "\n## {heading}\n\n{}", table(&["Function", "Meaning"], rows));
    }
    let properties = reference.owners().into_iter().flat_map(|(_, all)| all).map(|it| {
        let access = if it.is_writable { "" } else { " Read-only." };
        vec![code(&it.path()), code(&type_text(&it.ty)), format!("{}{access}", it.doc)]
    });
    let vars = vec![code("vars"), code("table"), VARS_DOC.to_owned()];
    let _ = write!(
        out,
        "\n## Properties\n\n{}",
        table(&["Name", "Type", "Meaning"], properties.chain([vars]))
    );
    if !reference.constants.is_empty() {
        let constants = reference.constants.iter();
        let rows =
            constants.map(|it| vec![code(&it.name), code(&it.value.brief()), it.doc.to_owned()]);
        let _ = write!(out, "\n## Constants\n\n{}", table(&["Name", "Value", "Meaning"], rows));
    }
    out += "\n## Types\n";
    for definition in &reference.types {
        let doc = if definition.doc.is_empty() {
            String::new()
        } else {
            format!("{}\n\n", definition.doc)
        };
        let _ = write!(out, "\n### {}\n\n{doc}{}", definition.name, of_type(definition, reference));
    }
    out
}

fn signatures(function: &Function) -> String {
    let forms =
        function.forms.iter().map(|form| code(&(function.title() + &function.typed_tail(form))));
    forms.collect::<Vec<_>>().join("<br>")
}

fn of_type(definition: &Definition, reference: &Reference) -> String {
    match &definition.shape {
        Shape::Words(words) if words.iter().all(|(_, doc)| doc.is_empty()) => {
            let words: Vec<_> = words.iter().map(|(word, _)| code(&format!("{word:?}"))).collect();
            format!("One of {}.\n", words.join(", "))
        }
        Shape::Words(words) => table(
            &["Name", "Meaning"],
            words.iter().map(|(word, doc)| vec![code(&format!("{word:?}")), (*doc).to_owned()]),
        ),
        Shape::Fields { fields, are_optional } => {
            let columns = if fields.iter().all(|it| it.doc.is_empty()) { 2 } else { 3 };
            let rows = fields.iter().map(|it| {
                [code(it.name), code(&type_text(&it.ty)), it.doc.clone()][..columns].to_vec()
            });
            table(
                &[if *are_optional { "Option" } else { "Key" }, "Type", "Meaning"][..columns],
                rows,
            )
        }
        Shape::Handle(kind) => {
            let members: Vec<_> = reference.members(kind).map(|it| code(it.name)).collect();
            match members.is_empty() {
                true => "A handle, which scripts only keep and pass on.\n".to_owned(),
                false => format!("A handle with the members {}.\n", members.join(", ")),
            }
        }
    }
}

fn code(text: &str) -> String {
    format!("`{text}`")
}

fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let row = |cells: Vec<String>| {
        let cells: Vec<_> = cells.iter().map(|cell| one_line(cell).replace('|', "\\|")).collect();
        format!("| {} |\n", cells.join(" | "))
    };
    let rule = "|---".repeat(headings.len());
    format!("| {} |\n{rule}|\n{}", headings.join(" | "), rows.map(row).collect::<String>())
}
