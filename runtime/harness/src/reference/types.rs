//! The types that have names: choices of strings, tables of options or results, and handles.

use tickwright_core::registry::Named;
use tickwright_core::value::Type;
use tickwright_core::{Point, Registry, Value};
use tickwright_pixels::Tolerance;
use tickwright_script::Runtime;

use super::Reference;

pub struct Definition {
    pub name: String,
    pub doc: &'static str,
    pub shape: Shape,
}

pub enum Shape {
    /// One of these strings, each with its doc line if it has one.
    Words(Vec<(&'static str, &'static str)>),
    Fields {
        fields: Vec<Field>,
        /// Whether it is a table of options, any of which may be left out.
        are_optional: bool,
    },
    /// An entity or object of this kind.
    Handle(&'static str),
}

pub struct Field {
    pub name: &'static str,
    pub ty: Type,
    pub doc: String,
}

/// Replaces the types that have names with those names, and collects their definitions.
pub(super) struct Resolver<'a> {
    host: &'a Registry,
    /// Every choice that some parameter, property or option takes.
    choices: Vec<Type>,
    definitions: Vec<Definition>,
}

impl<'a> Resolver<'a> {
    pub fn new(runtime: &'a Runtime) -> Self {
        let host = runtime.host();
        let forms = host.functions.iter().flat_map(|function| &function.forms);
        let parameters = forms.flat_map(|(form, _)| &form.parameters).map(|parameter| parameter.ty);
        let taken = parameters.chain(host.properties.iter().map(|property| property.ty));
        let mut choices = Vec::new();
        for ty in taken {
            visit(&ty(), &mut |it| {
                choices.extend(matches!(it, Type::Choice(..)).then(|| it.clone()))
            });
        }
        Self { host, choices, definitions: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<Definition> {
        self.definitions.sort_by(|a, b| a.name.cmp(&b.name));
        self.definitions
    }

    fn define(
        &mut self,
        name: &str,
        doc: &'static str,
        shape: impl FnOnce(&mut Self) -> Shape,
    ) -> Type {
        if !self.definitions.iter().any(|it| it.name == name) {
            // It is listed first, since its shape may lead back to it.
            let index = self.definitions.len();
            self.definitions.push(Definition {
                name: name.to_owned(),
                doc,
                shape: Shape::Words(Vec::new()),
            });
            self.definitions[index].shape = shape(self);
        }
        Type::Named(name.to_owned().into())
    }

    pub fn resolve(&mut self, ty: Type) -> Type {
        match ty {
            Type::List(item) => Type::List(self.resolve(*item).into()),
            Type::Map(entry) => Type::Map(self.resolve(*entry).into()),
            Type::Optional(inner) => match self.resolve(*inner) {
                vague @ (Type::Any | Type::Optional(_)) => vague,
                inner => Type::Optional(inner.into()),
            },
            Type::Either(types) => {
                Type::Either(types.into_iter().map(|it| self.resolve(it)).collect())
            }
            Type::Record(fields) => {
                match self.host.types.iter().find(|it| it.1() == Type::Record(fields.clone())) {
                    Some((name, _)) => self.named(name),
                    None => Type::Record(
                        fields.into_iter().map(|(key, it)| (key, self.resolve(it))).collect(),
                    ),
                }
            }
            Type::Choice(name, words) => {
                self.define(name, "", |_| Shape::Words(words.iter().map(|it| (*it, "")).collect()))
            }
            Type::Handle(kind) => {
                let entity = self.host.entities.iter().find(|entity| entity.kind == kind);
                self.define(&capitalised(kind), entity.map_or("", |it| it.doc), |_| {
                    Shape::Handle(kind)
                });
                Type::Handle(kind)
            }
            Type::Named(name) => self.named(&name),
            plain => plain,
        }
    }

    fn named(&mut self, name: &str) -> Type {
        let host = self.host;
        let words =
            |inputs: &[Named]| Shape::Words(inputs.iter().map(|it| (it.name, it.doc)).collect());
        match name {
            "ShotOptions" => return self.define(name, "", Self::shot_options),
            "WorldOptions" => return self.define(name, "", Self::world_options),
            "Tolerance" if let Type::Record(fields) = Type::of::<Tolerance>() => {
                return self.define(name, "", |this| this.fields(fields, true));
            }
            "Button" if host.buttons.is_empty() => return Type::Str,
            "Axis" if host.axes.is_empty() => return Type::Str,
            "Button" => return self.define(name, "", |_| words(&host.buttons)),
            "Axis" => return self.define(name, "", |_| words(&host.axes)),
            _ => {}
        }
        let declared = host.types.iter().find(|(known, _)| *known == name).map(|(_, ty)| ty());
        let choice = || {
            self.choices.iter().find(|it| matches!(it, Type::Choice(known, _) if *known == name))
        };
        match declared.or_else(|| choice().cloned()) {
            Some(Type::Record(fields)) => self.define(name, "", |this| this.fields(fields, false)),
            Some(other) => self.resolve(other),
            None => Type::Any,
        }
    }

    /// A table that is no declared type is named after its parameter, and any key may be missing.
    pub fn of_parameter(&mut self, ty: Type, function: &str, parameter: &str) -> Type {
        match ty {
            Type::Either(types) => Type::Either(
                types.into_iter().map(|it| self.of_parameter(it, function, parameter)).collect(),
            ),
            Type::Record(fields)
                if !self.host.types.iter().any(|it| it.1() == Type::Record(fields.clone())) =>
            {
                let name = capitalised(&format!("{function}_{parameter}"));
                self.define(&name, "", |this| this.fields(fields, true))
            }
            other => self.resolve(other),
        }
    }

    /// A string is of the one choice that has it.
    pub fn of_constant(&mut self, value: &Value) -> Type {
        match value {
            Value::Str(word) => {
                let has_it = |it: &&Type| matches!(it, Type::Choice(_, words) if words.contains(&word.as_str()));
                let mut choices = self.choices.iter().filter(has_it).cloned();
                let only = choices.next().filter(|first| choices.all(|other| other == *first));
                only.map_or(Type::Str, |choice| self.resolve(choice))
            }
            Value::Bool(_) => Type::Bool,
            Value::Int(_) => Type::Int,
            Value::Float(_) => Type::Number,
            _ => Type::Any,
        }
    }

    fn field(&mut self, name: &'static str, ty: Type, doc: impl Into<String>) -> Field {
        Field { name, ty: self.resolve(ty), doc: doc.into() }
    }

    fn fields(&mut self, fields: Vec<(&'static str, Type)>, are_optional: bool) -> Shape {
        let field = |(name, ty)| match ty {
            Type::Optional(inner) if are_optional => self.field(name, *inner, ""),
            other => self.field(name, other, ""),
        };
        Shape::Fields { fields: fields.into_iter().map(field).collect(), are_optional }
    }

    fn shot_options(&mut self) -> Shape {
        let mut fields = vec![
            self.field(
                "freeze",
                Type::Either(vec![Type::Bool, Type::Int]),
                "Pins the animation at frame 300, or at this frame.",
            ),
            self.field("viewport", Type::Str, "The size in pixels. Default: \"1280x720\"."),
            self.field(
                "zoom",
                Type::Number,
                "Pixels per world unit. By default the whole world fits.",
            ),
            self.field("camera", Type::of::<Point>(), "The place at the centre."),
        ];
        for option in &self.host.shot_options {
            let doc = format!("{} Default: {}.", option.doc, option.default.brief());
            fields.push(self.field(option.name, (option.ty)(), doc));
        }
        Shape::Fields { fields, are_optional: true }
    }

    fn world_options(&mut self) -> Shape {
        let mut fields = vec![("seed", Type::Int)];
        if let Type::Record(own) = (self.host.options_type)() {
            fields.extend(own);
        }
        self.fields(fields, true)
    }
}

impl Reference {
    /// The named types in a type, and those in their fields.
    pub fn mentioned(&self, ty: &Type) -> Vec<&Definition> {
        let (mut found, mut searched) = (Vec::<&Definition>::new(), 0);
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            visit(ty, &mut |it| {
                let new =
                    self.definition(it).filter(|new| !found.iter().any(|it| it.name == new.name));
                found.extend(new);
            });
            for definition in &found[std::mem::replace(&mut searched, found.len())..] {
                if let Shape::Fields { fields, .. } = &definition.shape {
                    pending.extend(fields.iter().map(|field| &field.ty));
                }
            }
        }
        found
    }

    fn definition(&self, ty: &Type) -> Option<&Definition> {
        matches!(ty, Type::Named(_) | Type::Handle(_))
            .then(|| self.types.iter().find(|it| it.name == type_text(ty)))?
    }

    /// The keys of a table of this type.
    pub fn fields<'a>(&'a self, ty: &'a Type) -> Vec<(&'static str, &'a Type)> {
        match (ty, self.definition(ty).map(|it| &it.shape)) {
            (_, Some(Shape::Fields { fields, .. })) => {
                fields.iter().map(|it| (it.name, &it.ty)).collect()
            }
            (Type::Record(fields), _) => fields.iter().map(|(name, ty)| (*name, ty)).collect(),
            (Type::Optional(inner), _) => self.fields(inner),
            (Type::Either(types), _) => types.iter().flat_map(|it| self.fields(it)).collect(),
            _ => Vec::new(),
        }
    }

    /// The strings that a value of this type can be.
    pub fn words(&self, ty: &Type) -> Vec<&'static str> {
        match (ty, self.definition(ty).map(|it| &it.shape)) {
            (_, Some(Shape::Words(words))) => words.iter().map(|(word, _)| *word).collect(),
            (Type::Optional(inner), _) => self.words(inner),
            (Type::Either(types), _) => types.iter().flat_map(|it| self.words(it)).collect(),
            _ => Vec::new(),
        }
    }
}

fn visit(ty: &Type, look: &mut impl FnMut(&Type)) {
    look(ty);
    match ty {
        Type::List(inner) | Type::Map(inner) | Type::Optional(inner) => visit(inner, look),
        Type::Either(types) => types.iter().for_each(|it| visit(it, look)),
        Type::Record(fields) => fields.iter().for_each(|(_, it)| visit(it, look)),
        _ => {}
    }
}

/// "place_block" as "PlaceBlock".
pub(super) fn capitalised(words: &str) -> String {
    let word = |word: &str| {
        word.chars()
            .take(1)
            .flat_map(char::to_uppercase)
            .chain(word.chars().skip(1))
            .collect::<String>()
    };
    words.split(|letter: char| !letter.is_alphanumeric()).map(word).collect()
}

/// A resolved type in lua-language-server's notation, which help and the reference use too.
pub fn type_text(ty: &Type) -> String {
    let operand = |ty: &Type| match ty {
        Type::Either(_) | Type::Optional(_) => format!("({})", type_text(ty)),
        _ => type_text(ty),
    };
    match ty {
        Type::Handle(kind) => capitalised(kind),
        Type::List(item) => format!("{}[]", operand(item)),
        Type::Map(entry) if **entry == Type::Any => "table".to_owned(),
        Type::Map(entry) => format!("table<any, {}>", type_text(entry)),
        Type::Optional(inner) => format!("{}|nil", type_text(inner)),
        Type::Either(types) => types.iter().map(type_text).collect::<Vec<_>>().join("|"),
        Type::Record(fields) => {
            let fields: Vec<_> =
                fields.iter().map(|(name, ty)| format!("{name}: {}", type_text(ty))).collect();
            format!("{{ {} }}", fields.join(", "))
        }
        plain => plain.to_string(),
    }
}
