//! Reads the command line and runs the command that it names.

use std::ffi::OsString;

use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::commands::{Command, test};
use crate::exit::{Exit, Outcome};
use crate::host::Host;
use crate::report::draw;
use crate::shot_args;

/// Options that may come before a command's name as well as after it.
const SHARED: [&str; 4] = ["--seed", "--threads", "--gpu", "--color"];

const AFTER_HELP: &str = "Exit status: 0 all passed; 1 something failed, crashed or timed out; \
    2 the call was wrong, or nothing ran; 130 interrupted.";

#[derive(clap::Parser)]
#[command(version, args_conflicts_with_subcommands = true, args_override_self = true)]
#[command(max_term_width = 100, after_help = AFTER_HELP, long_about = None)]
#[command(about = "Tests a simulation from Lua and Rhai scripts. With no command, it runs suites.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    plain: Plain,
}

// The command line when it names no command.
#[derive(clap::Parser)]
#[command(args_override_self = true)]
#[group(skip)]
struct Plain {
    #[command(flatten)]
    suites: test::Args,
    /// Colour the output; `auto` does on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(help_heading = "Output")]
    color: ColorChoice,
}

/// The whole grammar of the host's command line.
pub fn grammar(host: &Host) -> clap::Command {
    Cli::command()
        .name(host.name.clone())
        .bin_name(host.name.clone())
        .mut_subcommands(|command| shot_args::add_host_options(command, &host.registry))
}

/// Runs the command in the arguments, the first of which is the program.
pub fn run(host: Host, mut arguments: Vec<OsString>) -> Outcome {
    // Building every command's grammar would take a tenth of a short run.
    let is_command = |word: &str| word == "help" || Command::has_subcommand(word);
    let names_command = arguments.iter().filter_map(|word| word.to_str()).any(is_command);
    if !names_command && let Ok(plain) = Plain::try_parse_from(&arguments) {
        draw::set_color(plain.color);
        return test::run(plain.suites, host);
    }
    let grammar = grammar(&host);
    put_command_first(&grammar, &mut arguments);
    let parsed = grammar.try_get_matches_from(arguments);
    let cli = match parsed.and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches)) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return Ok(if error.use_stderr() { Exit::Misused } else { Exit::Passed });
        }
    };
    draw::set_color(cli.plain.color);
    match cli.command {
        Some(command) => command.run(host),
        None => test::run(cli.plain.suites, host),
    }
}

/// Turns `--gpu cpu shot x.png` into `shot --gpu cpu x.png`, lest `shot` be taken for a path.
fn put_command_first(grammar: &clap::Command, arguments: &mut [OsString]) {
    let mut at = 1;
    while let Some(word) = arguments.get(at).and_then(|word| word.to_str()) {
        match word.split_once('=') {
            Some((flag, _)) if SHARED.contains(&flag) => at += 1,
            None if SHARED.contains(&word) => at += 2,
            None if grammar.find_subcommand(word).is_some() => {
                return arguments[1..=at].rotate_right(1);
            }
            _ => return,
        }
    }
}
