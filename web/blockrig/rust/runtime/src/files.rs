//! The files of a pack, from what JavaScript has.

use blockrig::Files;
use js_sys::{Array, ArrayBuffer, Map, Object, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::diagnostic::{Result, Thrown};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
/** The contents of a file. */
export type FileData = Uint8Array | ArrayBuffer | string;

/**
 * The bytes of an archive, or files by their paths from the pack's root. An archive among those counts
 * as a folder. One project is `{ 'dino.bbmodel': text }`.
 */
export type PackSource = Uint8Array | ArrayBuffer | ReadonlyMap<string, FileData> | Readonly<Record<string, FileData>>;
"#;

/// Whether a pack may have a use for the file at a path. Leave the others out when you gather files.
#[wasm_bindgen(js_name = isPackFile)]
pub fn is_pack_file(path: &str) -> bool {
    Files::is_useful(path) || Files::is_archive(path)
}

/// The files of the built-in demo pack, whose entity is `demo:triceratops`.
#[wasm_bindgen(js_name = demoFiles, unchecked_return_type = "Map<string, Uint8Array>")]
pub fn demo_files() -> Result<Map> {
    let (files, map) = (blockrig::demo::files(), Map::new());
    for path in files.paths() {
        map.set(&path.into(), &Uint8Array::from(&*files.read(path)?));
    }
    Ok(map)
}

/// Diagnostics name each file as if it lay in the folder or archive `name`.
pub fn read(source: &JsValue, name: &str) -> Result<Files> {
    if let Some(archive) = binary(source) {
        return Ok(Files::from_archive(if name.is_empty() { "archive" } else { name }, archive)?);
    }
    let entries = match source.dyn_ref::<Map>() {
        Some(map) => Array::from(map),
        None if source.is_object() => Object::entries(source.unchecked_ref::<Object>()),
        None => return Err(Thrown::type_error("a pack is an archive's bytes, or a map of files")),
    };
    let mut files = Files::new().with_origin(name);
    for entry in entries {
        let entry: Array = entry.unchecked_into();
        let path = entry.get(0).as_string().ok_or_else(|| Thrown::type_error("a path is text"))?;
        if Files::is_archive(&path) {
            files.insert_archive(&path, bytes(&entry.get(1))?);
        } else {
            files.insert(&path, bytes(&entry.get(1))?);
        }
    }
    Ok(files)
}

pub fn bytes(data: &JsValue) -> Result<Vec<u8>> {
    let bytes = data.as_string().map(String::into_bytes).or_else(|| binary(data));
    bytes.ok_or_else(|| Thrown::type_error("a file is a Uint8Array, an ArrayBuffer or a string"))
}

fn binary(data: &JsValue) -> Option<Vec<u8>> {
    match data.dyn_ref::<Uint8Array>() {
        Some(array) => Some(array.to_vec()),
        None => data.is_instance_of::<ArrayBuffer>().then(|| Uint8Array::new(data).to_vec()),
    }
}
