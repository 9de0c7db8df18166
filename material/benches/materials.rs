//! Resolving a file of 1,000 materials, and baking textures of 256 by 256 pixels.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use bedrock_material::{Diagnostics, Dyes, Material, MaterialSet, Recipe, Source, Texture};
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const SIDE: u32 = 256;

fn resolve(criterion: &mut Criterion) {
    let child = |n: u32| format!(r#""m{}:m{n}": {{"+states": ["Blending"]}}"#, n + 1);
    let chain = Vec::from_iter((0..999).map(child)).join(",");
    let file = format!(r#"{{"materials": {{"m0:entity": {{}}, {chain}}}}}"#);
    let source = Source::new("entity.material", file);
    criterion.bench_function("read and resolve", |bencher| {
        bencher.iter(|| {
            let (mut set, mut diagnostics) = (MaterialSet::new(), Diagnostics::new());
            set.read(&source, &mut diagnostics);
            set.resolve(&mut diagnostics)
        })
    });
}

fn bake(criterion: &mut Criterion) {
    let noise = |seed: u32| {
        let pixels = (0..SIDE * SIDE).map(|at| at.wrapping_mul(seed).to_le_bytes());
        Texture::new("noise", SIDE, pixels.collect()).ok()
    };
    let layers = [2_654_435_761, 2_246_822_519, 3_266_489_917].map(noise);
    let dyes = Dyes { first: [249, 128, 29, 255], second: [58, 179, 218, 255] };
    let mut group = criterion.benchmark_group("bake");
    group.throughput(Throughput::Elements((SIDE * SIDE).into()));
    for (name, count) in [("entity_alphatest", 1), ("spider", 1), ("tropicalfish", 2), ("llama", 3)]
    {
        let material = Material::built_in(name).unwrap();
        let recipe = Recipe::new(material, layers[..count].to_vec()).with_dyes(dyes);
        group.bench_function(name, |bencher| bencher.iter(|| recipe.bake()));
    }
}

criterion_group!(benches, resolve, bake);
criterion_main!(benches);
