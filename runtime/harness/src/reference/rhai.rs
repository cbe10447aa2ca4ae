//! A Rhai definition file, in the form that Rhai's own `definitions` gives.

use std::fmt::Write as _;

use tickwright_core::value::Type;
use tickwright_script::Place;

use super::types::capitalised;
use super::{Function, GENERATED, Reference, VARS_DOC, commented};

pub fn rhai(reference: &Reference) -> String {
    let mut out = format!(
        "// {GENERATED}\n\nmodule static;\n\n{}const vars: Map;\n",
        commented("///", VARS_DOC)
    );
    for it in &reference.constants {
        let _ = write!(
            out,
            "\n{}const {}: {};\n",
            commented("///", it.doc),
            it.name,
            name_of(&it.ty, reference)
        );
    }
    for (owner, properties) in reference.owners() {
        let holder = format!("{}Properties", capitalised(owner));
        let _ = write!(out, "\nconst {owner}: {holder};\n");
        for it in properties {
            let (doc, name, ty) = (commented("///", it.doc), it.name, name_of(&it.ty, reference));
            let _ = write!(out, "\n{doc}fn get {name}({owner}: {holder}) -> {ty};\n");
            if it.is_writable {
                let _ =
                    write!(out, "\n{doc}fn set {name}({owner}: {holder}, value: {ty}) -> ();\n");
            }
        }
    }
    out + &reference.functions.iter().map(|it| of_function(it, reference)).collect::<String>()
}

/// Rhai has no optional parameters, so each number of arguments is a function of its own.
fn of_function(function: &Function, reference: &Reference) -> String {
    let receiver = function.receiver().map(|kind| format!("{kind}: {}", capitalised(kind)));
    let getter = if matches!(function.place, Place::Field(_)) { "get " } else { "" };
    let mut out = String::new();
    for form in &function.forms {
        let required = form.parameters.iter().filter(|it| !it.is_optional).count();
        for count in required..=form.parameters.len() {
            let given = form.parameters[..count].iter();
            let given =
                given.map(|it| format!("{}: {}", it.identifier(), name_of(&it.ty, reference)));
            let parameters =
                receiver.clone().into_iter().chain(given).collect::<Vec<_>>().join(", ");
            let (doc, returns) =
                (commented("///", function.doc), name_of(&form.returns, reference));
            let _ =
                write!(out, "\n{doc}fn {getter}{}({parameters}) -> {returns};\n", function.name);
        }
    }
    out
}

fn name_of(ty: &Type, reference: &Reference) -> String {
    let name = match ty {
        Type::Nil => "()",
        Type::Bool => "bool",
        Type::Int => "int",
        Type::Number => "float",
        Type::Str | Type::Choice(..) => "String",
        Type::Named(_) if reference.fields(ty).is_empty() => "String",
        Type::Named(_) | Type::Map(_) | Type::Record(_) => "Map",
        Type::Function => "FnPtr",
        Type::List(_) => "Array",
        Type::Handle(kind) => return capitalised(kind),
        Type::Any | Type::Optional(_) | Type::Either(_) => "?",
    };
    name.to_owned()
}
