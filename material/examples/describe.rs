//! Prints how materials are drawn. Arguments that end in `.material` are read as files, and the
//! others are names.

use bedrock_material::{Diagnostics, MaterialSet, Source};

fn main() -> std::io::Result<()> {
    let (files, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.ends_with(".material"));
    let (mut set, mut diagnostics) = (MaterialSet::new(), Diagnostics::new());
    for file in files {
        set.read(&Source::from_bytes(&file, std::fs::read(&file)?), &mut diagnostics);
    }
    let materials = set.resolve(&mut diagnostics);
    diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    for name in names {
        match materials.get(&name) {
            Some(material) => println!("{name}: {:?}, {material:?}", material.transparency()),
            None => println!("{name} is not defined"),
        }
    }
    Ok(())
}
