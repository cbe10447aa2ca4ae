//! Definitions for lua-language-server.

use std::fmt::Write as _;

use tickwright_core::value::Type;
use tickwright_script::{Language, Place};

use super::types::capitalised;
use super::{
    Definition, Function, GENERATED, Parameter, Reference, Shape, VARS_DOC, commented, one_line,
    type_text,
};

pub fn lua(reference: &Reference) -> String {
    let mut out = format!("---@meta _\n-- {GENERATED}\n");
    for definition in &reference.types {
        out += &format!("\n{}{}", commented("---", definition.doc), of_type(definition, reference));
    }
    let _ = write!(out, "\n{}---@type table<any, any>\nvars = {{}}\n", commented("---", VARS_DOC));
    for (owner, properties) in reference.owners() {
        let _ = writeln!(out, "\n---@class (exact) {}Properties", capitalised(owner));
        for it in properties {
            let access = if it.is_writable { "" } else { " Read-only." };
            out += &field(it.name, &it.ty, &format!("{}{access}", it.doc));
        }
        let _ = writeln!(out, "{owner} = {{}}");
    }
    for it in &reference.constants {
        let value = Language::Lua.literal(&it.value).unwrap_or_else(|| "{}".to_owned());
        let _ = write!(
            out,
            "\n{}---@type {}\n{} = {value}\n",
            commented("---", it.doc),
            type_text(&it.ty),
            it.name
        );
    }
    let globals = reference.functions.iter().filter(|function| function.place == Place::Global);
    out + &globals.map(|function| of_function(function, function.name)).collect::<String>()
}

fn field(name: &str, ty: &Type, doc: &str) -> String {
    format!("---@field {name} {} {}", type_text(ty), one_line(doc)).trim_end().to_owned() + "\n"
}

fn of_type(Definition { name, shape, .. }: &Definition, reference: &Reference) -> String {
    match shape {
        Shape::Words(words) => {
            let word = |(word, doc): &(&str, &str)| {
                let doc =
                    if doc.is_empty() { String::new() } else { format!(" # {}", one_line(doc)) };
                format!("---| {}{doc}\n", Language::Lua.quote(word))
            };
            format!("---@alias {name}\n{}", words.iter().map(word).collect::<String>())
        }
        Shape::Fields { fields, are_optional } => {
            let mark = if *are_optional { "?" } else { "" };
            let fields =
                fields.iter().map(|it| field(&format!("{}{mark}", it.name), &it.ty, &it.doc));
            format!("---@class (exact) {name}\n{}", fields.collect::<String>())
        }
        Shape::Handle(kind) => {
            let (fields, methods): (Vec<_>, Vec<_>) =
                reference.members(kind).partition(|it| matches!(it.place, Place::Field(_)));
            let fields: String =
                fields.iter().map(|it| field(it.name, &it.forms[0].returns, it.doc)).collect();
            let methods: String =
                methods.iter().map(|it| of_function(it, &format!("{name}:{}", it.name))).collect();
            let holder =
                if methods.is_empty() { String::new() } else { format!("local {name} = {{}}\n") };
            format!("---@class {name}: userdata\n{fields}{holder}{methods}")
        }
    }
}

/// Each form is declared by itself, so that a call is checked against the one that it fits.
fn of_function(function: &Function, name: &str) -> String {
    let mut out = String::new();
    for form in &function.forms {
        out += &format!("\n{}", commented("---", function.doc));
        for it in &form.parameters {
            let mark = if it.is_optional { "?" } else { "" };
            let _ = writeln!(out, "---@param {}{mark} {}", it.identifier(), type_text(&it.ty));
        }
        if form.returns != Type::Nil {
            let _ = writeln!(out, "---@return {}", type_text(&form.returns));
        }
        let parameters: Vec<_> = form.parameters.iter().map(Parameter::identifier).collect();
        let _ = writeln!(out, "function {name}({}) end", parameters.join(", "));
    }
    out
}
