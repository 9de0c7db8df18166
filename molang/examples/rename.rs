//! Renames a variable in each expression, and prints them minified:
//!
//! `cargo run -p molang --example rename -- v.size v.s 'variable.size.x = (Variable.Size.y + 1);'`

use std::error::Error;
use std::process::ExitCode;

use molang::Expression;
use molang::syntax::Style;

/// Whether `expression` reads or assigns a name, or one of its members.
fn uses(expression: &Expression, name: &str) -> Result<bool, molang::Error> {
    let wanted = molang::parse(name)?.print(Style::Tidy) + ".";
    let mut names = expression.nodes().filter_map(|node| node.kind().name());
    Ok(names.any(|name| (expression.full_name(name) + ".").starts_with(&wanted)))
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [from, to, texts @ ..] = &arguments[..] else {
        return Err("expected the old name, the new name and some expressions".into());
    };
    let mut printed = Vec::new();
    for text in texts {
        let expression = molang::parse(text)?;
        if uses(&expression, to)? {
            return Err(format!("{to:?} is in use, so two variables would become one").into());
        }
        printed.push(expression.rename(from, to)?.print(Style::Minified));
    }
    printed.iter().for_each(|text| println!("{}", text.replace(char::is_control, " ")));
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
