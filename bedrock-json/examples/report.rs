//! Reads a small file of definitions, keeps the good ones and reports every fault in one pass.

use bedrock_json::{Diagnostic, Diagnostics, Document, Source};

const FILE: &str = r#"{
  // Where each seat is, in model units.
  "driver": { "position": [0, 12, -4] },
  "guard": { "positon": [0, 12, 6] },
  "cargo": { "position": [0, "high", 14] },
}"#;

fn main() {
    let mut diagnostics = Diagnostics::new();
    if let Some(document) = Document::read(&Source::new("seats.json", FILE), &mut diagnostics) {
        for seat in document.root().members() {
            let position =
                diagnostics.definition(seat.name, |_| seat.value.require("position")?.f32s::<3>());
            if let Some(position) = position {
                println!("{} sits at {position:?}", seat.name);
            }
        }
    }
    diagnostics.iter().for_each(report);
}

fn report(diagnostic: &Diagnostic) {
    println!("\n{diagnostic}");
    if let Some(excerpt) = diagnostic.excerpt() {
        let text = excerpt.text();
        let underline = excerpt.underline();
        let indent = " ".repeat(text[..underline.start].chars().count());
        let carets = "^".repeat(text[underline].chars().count().max(1));
        println!("    {text}\n    {indent}{carets}");
    }
    if let Some(hint) = diagnostic.hint() {
        println!("    hint: {hint}");
    }
}
