//! Paints the demo triceratops, once for each palette.

mod geometry;
mod palette;
mod skin;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use geometry::Geometry;
use palette::Palette;

const GEOMETRY: &str = "demo/models/entity/triceratops.geo.json";
const TEXTURES: [(&str, &Palette); 2] = [
    ("demo/textures/entity/triceratops.png", &palette::MOSS),
    ("demo/textures/entity/triceratops_dusk.png", &palette::DUSK),
];

pub fn run(root: &Path) -> Result<()> {
    let geometry =
        Geometry::read(&root.join(GEOMETRY)).with_context(|| format!("cannot read {GEOMETRY}"))?;
    for (path, palette) in TEXTURES {
        let png = encode_png(&paint(&geometry, palette)?, geometry.texture_size())?;
        fs::write(root.join(path), png).with_context(|| format!("cannot write {path}"))?;
        println!("painted {path}");
    }
    Ok(())
}

fn paint(geometry: &Geometry, palette: &Palette) -> Result<Vec<[u8; 4]>> {
    let [width, height] = geometry.texture_size();
    let mut pixels = vec![[0; 4]; (width * height) as usize];
    for bone in &geometry.bones {
        // A mirrored cube shows the texels of its twin on the other side.
        for cube in bone.cubes.iter().filter(|cube| !cube.mirror) {
            for texel in cube.texels() {
                let [u, v] = texel.uv;
                ensure!(u < width && v < height, "a cube of `{}` is off the texture", bone.name);
                let [_, red, green, blue] = skin::colour(&bone.name, &texel, palette).to_be_bytes();
                pixels[(v * width + u) as usize] = [red, green, blue, u8::MAX];
            }
        }
    }
    Ok(pixels)
}

fn encode_png(pixels: &[[u8; 4]], [width, height]: [u32; 2]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_textures_are_up_to_date() -> Result<()> {
        let root = crate::workspace_root();
        let geometry = Geometry::read(&root.join(GEOMETRY))?;
        for (path, palette) in TEXTURES {
            let file = std::io::Cursor::new(fs::read(root.join(path))?);
            let painted = paint(&geometry, palette)?.into_flattened();
            let mut committed = vec![0; painted.len()];
            png::Decoder::new(file).read_info()?.next_frame(&mut committed)?;
            assert!(committed == painted, "{path} is stale: run `cargo xtask demo-texture`");
        }
        Ok(())
    }
}
