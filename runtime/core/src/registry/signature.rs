//! One way to call a function.

use crate::Diagnostic;
use crate::value::{Type, is_identifier};

/// The named and typed parameters of one way to call a function.
#[derive(Clone)]
pub struct Signature {
    /// As it was declared, such as `"place(kind, options?)"`.
    pub text: &'static str,
    /// The part before the parenthesis.
    pub name: &'static str,
    /// In order.
    pub parameters: Vec<Parameter>,
    /// How many of them, from the first, must be given.
    pub required: usize,
    /// The type of the result.
    pub returns: fn() -> Type,
}

/// One parameter.
#[derive(Clone, Copy)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Its type. Only help and definitions need it, so it is worked out on demand.
    pub ty: fn() -> Type,
}

impl Signature {
    /// Pairs a declaration such as `"place(kind, options?)"` with the types of its Rust code.
    pub fn parse(
        text: &'static str,
        types: &[fn() -> Type],
        returns: fn() -> Type,
    ) -> Result<Self, Diagnostic> {
        let fault = |why: &str| Diagnostic::new(format_args!("cannot register `{text}`: {why}"));
        let (name, list) = text
            .strip_suffix(')')
            .and_then(|text| text.split_once('('))
            .ok_or_else(|| fault("write it as `name(parameter, optional?)`"))?;
        let words: Vec<_> = list.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
        if words.len() != types.len() {
            let counts = (words.len(), types.len());
            return Err(fault(&format!("it names {} parameters of {}", counts.0, counts.1)));
        }
        let required = words.iter().take_while(|word| !word.ends_with('?')).count();
        if !words[required..].iter().all(|word| word.ends_with('?')) {
            return Err(fault("optional parameters come last"));
        }
        let named =
            |(word, &ty): (&&'static str, _)| Parameter { name: word.trim_end_matches('?'), ty };
        let parameters: Vec<_> = words.iter().zip(types).map(named).collect();
        if !parameters.iter().all(|parameter| is_identifier(parameter.name)) {
            return Err(fault("a parameter's name is letters, digits and `_`"));
        }
        Ok(Self { text, name, parameters, required, returns })
    }

    /// Whether it can be called with this many arguments.
    #[inline]
    pub fn takes(&self, arguments: usize) -> bool {
        (self.required..=self.parameters.len()).contains(&arguments)
    }
}
