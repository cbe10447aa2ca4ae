//! `:help`.

use std::fmt::Write as _;

use tickwright_core::Diagnostic;
use tickwright_core::value::Type;
use tickwright_script::Place;

use super::commands;
use crate::reference::{Definition, Function, Reference, Shape, type_text};
use crate::report::draw::{BOLD, CYAN, DIM, paint};

const INDENT: usize = 2;
const WIDEST: usize = 100;

/// The help on a topic, or with none an overview.
pub fn on(topic: &str, reference: &Reference, is_stopped: bool) -> Result<String, Diagnostic> {
    let topic = topic.trim_end_matches(['(', ')']);
    if topic.is_empty() {
        return Ok(overview(reference, is_stopped));
    }
    let mut help = String::new();
    let member = topic.rsplit(['.', ':']).next().unwrap_or(topic);
    let is_named =
        |it: &&Function| it.name == topic || (it.name == member && it.place != Place::Global);
    for function in reference.functions.iter().filter(is_named).filter(|_| !topic.starts_with(':'))
    {
        help += &of_function(function, reference);
    }
    for it in reference.properties.iter().filter(|it| it.owner == topic || it.path() == topic) {
        let access = if it.is_writable { "" } else { ", read-only" };
        help += &entry(&it.path(), &format!(": {}{access}", type_text(&it.ty)), it.doc);
    }
    for it in reference.constants.iter().filter(|it| it.name == topic) {
        help += &entry(&it.name, &format!(" = {}", it.value.brief()), it.doc);
    }
    help.extend(
        reference.types.iter().filter(|it| it.name == topic).map(|it| of_type(it, reference)),
    );
    for it in
        commands::available(is_stopped).filter(|it| it.name() == topic.trim_start_matches(':'))
    {
        help += &entry(&format!(":{}", it.usage), "", it.doc);
    }
    if topic == "vars" {
        help += &entry("vars", ": table", crate::reference::VARS_DOC);
    }
    if help.is_empty() { search(topic, reference) } else { Ok(help) }
}

fn overview(reference: &Reference, is_stopped: bool) -> String {
    let mut help = String::new();
    for (heading, functions) in reference.groups() {
        let names: Vec<_> =
            functions.iter().filter(|it| it.place == Place::Global).map(|it| it.name).collect();
        help += &row(&heading, &names.join(" "), BOLD);
    }
    let properties: Vec<_> = reference.properties.iter().map(|it| it.path()).collect();
    let constants: Vec<_> = reference.constants.iter().map(|it| it.name.clone()).collect();
    for (heading, names) in [("Properties", properties), ("Constants", constants)] {
        help.extend((!names.is_empty()).then(|| row(heading, &names.join(" "), BOLD)));
    }
    help.push('\n');
    help.extend(
        commands::available(is_stopped).map(|it| row(&format!(":{}", it.usage), it.doc, CYAN)),
    );
    help + &paint(
        DIM,
        "\nTab completes, Ctrl-R searches the history, and Ctrl-C stops what is running.",
    ) + "\n"
}

fn row(heading: &str, text: &str, style: anstyle::Style) -> String {
    const COLUMN: usize = 24;
    let text = wrapped(text, COLUMN);
    match COLUMN.checked_sub(heading.chars().count() + 1).filter(|_| !text.is_empty()) {
        Some(gap) => format!("{}{:gap$} {}", paint(style, heading), "", text.trim_start()),
        None => format!("{}\n{text}", paint(style, heading)),
    }
}

fn entry(name: &str, rest: &str, doc: &str) -> String {
    format!("{}{rest}\n{}", paint(CYAN.bold(), name), wrapped(doc, INDENT))
}

fn of_function(function: &Function, reference: &Reference) -> String {
    let mut help = String::new();
    for form in &function.forms {
        let _ =
            writeln!(help, "{}{}", paint(CYAN.bold(), function.title()), function.typed_tail(form));
    }
    help += &wrapped(function.doc, INDENT);
    let mut named: Vec<&Definition> = Vec::new();
    for form in &function.forms {
        let types: Vec<&Type> =
            form.parameters.iter().map(|it| &it.ty).chain([&form.returns]).collect();
        for definition in types.into_iter().flat_map(|ty| reference.mentioned(ty)) {
            if !named.iter().any(|it| it.name == definition.name)
                && !matches!(definition.shape, Shape::Handle(_))
            {
                named.push(definition);
            }
        }
    }
    named.into_iter().fold(help, |help, definition| help + &of_type(definition, reference))
}

fn of_type(definition: &Definition, reference: &Reference) -> String {
    let parts: Vec<(String, &str)> = match &definition.shape {
        Shape::Words(words) => {
            words.iter().map(|(word, doc)| (format!("{word:?}"), *doc)).collect()
        }
        Shape::Fields { fields, .. } => fields
            .iter()
            .map(|it| (format!("{}: {}", it.name, type_text(&it.ty)), it.doc.as_str()))
            .collect(),
        Shape::Handle(kind) => {
            reference.members(kind).map(|it| (it.name.to_owned(), it.doc)).collect()
        }
    };
    let heading = format!("{}\n{}", paint(BOLD, &definition.name), wrapped(definition.doc, INDENT));
    if parts.iter().all(|(_, doc)| doc.is_empty()) {
        let names: Vec<_> = parts.into_iter().map(|(name, _)| name).collect();
        return heading + &wrapped(&names.join(", "), INDENT);
    }
    parts.iter().fold(heading, |help, (name, doc)| help + &row(&format!("  {name}"), doc, CYAN))
}

/// The functions and properties that mention a word.
fn search(word: &str, reference: &Reference) -> Result<String, Diagnostic> {
    let functions = reference.functions.iter().map(|it| (it.title(), it.doc));
    let properties = reference.properties.iter().map(|it| (it.path(), it.doc));
    let constants = reference.constants.iter().map(|it| (it.name.clone(), it.doc));
    let lower = word.to_lowercase();
    let mentions =
        |(name, doc): &(String, &str)| format!("{name} {doc}").to_lowercase().contains(&lower);
    let found = functions.chain(properties).chain(constants).filter(mentions);
    let help: String = found.map(|(name, doc)| row(&name, doc, CYAN)).collect();
    if help.is_empty() {
        let error = Diagnostic::new(format_args!("nothing in the API mentions `{word}`"));
        return Err(error.help("`:help` lists every name").suggest(word, reference.topics()));
    }
    Ok(help)
}

/// Indented lines that fit the terminal.
fn wrapped(text: &str, indent: usize) -> String {
    let width =
        terminal_size::terminal_size().map_or(WIDEST, |(width, _)| WIDEST.min(width.0.into()));
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        match lines
            .last_mut()
            .filter(|line| line.chars().count() + word.chars().count() + 1 < width)
        {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("{:indent$}{word}", "")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}
