//! A host that declares one of everything, and is neither `Send` nor `Clone`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwright::{Api, Diagnostic, Entity, Grid, Handle, Result, Setup, Simulation, State};

pub struct Zoo {
    animals: Rc<RefCell<BTreeMap<u64, Animal>>>,
    admitted: u64,
    options: Options,
    reading: f32,
    plane: [f32; 1],
}

#[derive(Deserialize, Serialize)]
#[serde(default)]
pub struct Options {
    pens: u8,
    city: String,
}

impl Default for Options {
    fn default() -> Self {
        Self { pens: 2, city: "Basel".to_owned() }
    }
}

#[derive(Clone, Deserialize, Serialize)]
struct Animal {
    name: String,
    diet: Diet,
    weight: Option<f32>,
    #[serde(default)]
    friends: Vec<Handle<Animal>>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Diet {
    Hay,
    Fish,
}

struct Keeper;

impl Entity for Animal {
    const KIND: &'static str = "animal";
}

impl Entity for Keeper {
    const KIND: &'static str = "keeper";
}

/// An error of the host's own type, with a cause.
#[derive(Debug)]
struct BadTicket(std::num::ParseIntError);

impl std::fmt::Display for BadTicket {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("the ticket cannot be read")
    }
}

impl std::error::Error for BadTicket {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.0)
    }
}

impl Zoo {
    fn admit(&mut self, animal: Animal) -> Result<Handle<Animal>, Diagnostic> {
        if self.animals.borrow().len() >= self.options.pens.into() {
            return Err(Diagnostic::new("every pen is taken").blame("animal").help("build one"));
        }
        self.admitted += 1;
        self.animals.borrow_mut().insert(self.admitted, animal);
        Ok(Handle::new(self.admitted))
    }
}

impl Simulation for Zoo {
    type Options = Options;

    fn new(_: &Setup, options: Options) -> Result<Self> {
        Ok(Self { animals: Rc::default(), admitted: 0, options, reading: 0.1, plane: [0.1] })
    }

    fn tick(&mut self) {}

    fn step(&self) -> Duration {
        Duration::from_millis(20)
    }

    fn register(api: &mut Api<Self>) {
        closures(api);
        errors(api);
        handles(api);
        api.constant("SHARE", "An f32.", 0.1_f32);
        api.property("zoo.city", "Where it is.", |zoo| zoo.options.city.clone());
        api.property("zoo.reading", "An f32.", |zoo| zoo.reading)
            .setter(|zoo, reading: f32| zoo.reading = reading);
        api.function("set_bits(bits)", "Sets both floats.", |zoo: &mut Zoo, bits: u32| {
            (zoo.reading, zoo.plane) = (f32::from_bits(bits), [f32::from_bits(bits)]);
        });
        api.module("tour.lua", "return { city = function() return zoo.city end }");
        api.module("tour.rhai", "fn city() { zoo.city }");
    }

    fn state<'a>(&'a self, state: &mut State<'a>) {
        state.value("animals", &*self.animals.borrow());
        state.value("reading", &self.reading);
        state.grid("plane", || Grid::new(1, 1, &self.plane[..]));
    }
}

fn closures(api: &mut Api<Zoo>) {
    let visitors = Rc::new(Cell::new(0));
    api.function("visit(group?)", "Counts visitors.", move |_: &Zoo, group: Option<u32>| {
        visitors.update(|count| count + group.unwrap_or(1));
        visitors.get()
    });
    api.function("area(side)", "Of a pen.", |_: &Zoo, side: u32| side * side)
        .or("area(w, h)", |_: &Zoo, w: u32, h: u32| w * h);
    api.function("move_to(city)", "Starts again elsewhere.", |setup: &Setup, city: String| {
        Zoo::new(setup, Options { city, ..Options::default() })
    });
    // Rhai's arrays have methods of these names.
    api.function("push(a, b)", "Adds.", |_: &Zoo, a: i32, b: i32| a + b);
    api.function("len()", "The pens.", |zoo: &Zoo| zoo.options.pens);
}

fn errors(api: &mut Api<Zoo>) {
    api.function("ticket(code)", "Its number.", |_: &Zoo, code: String| {
        code.parse::<u32>().map_err(BadTicket)
    });
    api.function("feed()", "Never works.", |_: &Zoo| Err::<u8, _>("the hay is wet".to_owned()));
    api.function("close()", "Never works.", |_: &mut Zoo| -> Result<()> {
        Err("the zoo never closes".into())
    });
    api.property("zoo.pens", "How many.", |zoo| zoo.options.pens).setter(|zoo, pens: u8| {
        if pens < zoo.options.pens {
            return Err(Diagnostic::new("pens are never pulled down"));
        }
        zoo.options.pens = pens;
        Ok(())
    });
}

fn handles(api: &mut Api<Zoo>) {
    api.entity("An animal.", |zoo, it: Handle<Animal>| zoo.animals.borrow().contains_key(&it.id()));
    api.entity("The keeper.", |_, _: Handle<Keeper>| true);
    api.function("admit(animal)", "Gives an animal a pen.", Zoo::admit);
    api.function("keeper()", "The keeper.", |_: &Zoo| Handle::<Keeper>::new(1));
    api.function("describe(animal)", "Its card.", |zoo: &Zoo, animal: Handle<Animal>| {
        zoo.animals.borrow()[&animal.id()].clone()
    });
    api.function("set_free(animal)", "Lets it go.", |zoo: &mut Zoo, animal: Handle<Animal>| {
        zoo.animals.borrow_mut().remove(&animal.id());
    });
}
