//! What a loaded clip keeps.

use bedrock_anim::{Clip, Geometry, Sampler};
use bedrock_json::Source;

use serde_json::{Map, json};

#[test]
fn a_large_clip_keeps_at_most_four_times_its_json() {
    let bones = (0..300).map(|bone| {
        let keys = (0..20).map(|key| {
            let time = f64::from(key * 500 + (bone * 37 + key * 11) % 499) / 1000.0;
            (time.to_string(), json!([bone % 90, f64::from(key) * 2.5, -key]))
        });
        (format!("bone{bone}"), json!({"rotation": Map::from_iter(keys)}))
    });
    let bones = Map::from_iter(bones);
    let geometry = Geometry::from_bone_names(bones.keys().map(|name| &**name)).unwrap();
    let text = json!({"animations": {"a": {"bones": bones}}}).to_string();
    let mut sampler = None;
    let kept = allocation_counter::measure(|| {
        let clips = Clip::parse_all(&Source::new("f", text.clone())).unwrap();
        sampler = Some(Sampler::new(clips.values(), &geometry).unwrap());
    });
    let ratio = kept.bytes_current as f64 / text.len() as f64;
    println!("{} bytes kept for {} of JSON", kept.bytes_current, text.len());
    assert!((1.0..=4.0).contains(&ratio), "{ratio}");
}
