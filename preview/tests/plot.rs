//! Plots, read back with an XML parser. The expectations are model-labelled.

use blockrig::{Clip, Sampler, Source};
use blockrig_preview::plot::Plot;
use roxmltree::{Document, Node};
use serde_json::{Map, Value, json};

fn clip(name: &str, body: Value) -> Clip {
    let file = json!({"animations": {name: body}}).to_string();
    Clip::parse_all(&Source::from_bytes("a.json", file.into_bytes()))
        .unwrap()
        .into_values()
        .next()
        .unwrap()
}

fn svg(clip: &Clip) -> String {
    Plot::new(clip).svg(&mut Sampler::without_geometry([clip]).unwrap())
}

fn texts(svg: &str) -> Vec<String> {
    let document = Document::parse(svg).unwrap();
    document
        .descendants()
        .filter(Node::is_text)
        .filter_map(|node| Some(node.text()?.into()))
        .collect()
}

/// The corners of the first panel's curve, as shares of its width and height.
fn curve(svg: &str, axis: &str) -> Vec<[f32; 2]> {
    let document = Document::parse(svg).unwrap();
    let line = document.descendants().find(|node| node.attribute("class") == Some(axis)).unwrap();
    let frame = line.prev_siblings().find(|node| node.has_tag_name("rect")).unwrap();
    let [width, height] =
        ["width", "height"].map(|name| frame.attribute(name).unwrap().parse::<f32>().unwrap());
    let points = line.attribute("points").unwrap().split_whitespace().map(|point| {
        let (x, y) = point.split_once(',').unwrap();
        [x.parse::<f32>().unwrap() / width, 1.0 - y.parse::<f32>().unwrap() / height]
    });
    points.collect()
}

#[test]
fn a_jump_is_upright_and_keys_are_marked() {
    let keys = json!({"0": [0, 0, 0], "1": {"pre": [5, 0, 0], "post": [10, 0, 0]}, "2": [0, 0, 0]});
    let svg = svg(&clip("a", json!({"bones": {"arm": {"position": keys}}})));
    let mut corners: Vec<_> =
        curve(&svg, "x").iter().map(|at| at.map(|n| (n * 100.0).round() as i32)).collect();
    corners.dedup();
    assert_eq!(corners, [[0, 0], [50, 50], [50, 100], [100, 0]]);
    let texts = texts(&svg);
    for text in ["arm", "position (1/16 block)", "clip time (s)", "1.5", "10", "x = 5 at 1 s"] {
        assert!(texts.iter().any(|found| found == text), "{text} in {texts:?}");
    }
}

#[test]
fn molang_is_drawn_in_a_clip_with_no_length() {
    let bones = json!({"a": {"rotation": [0, "math.sin(q.anim_time * 90) * 10", 0]}});
    let points = curve(&svg(&clip("a", json!({"bones": bones}))), "y");
    assert!(points.len() > 20);
    for [x, y] in points {
        assert!((y - ((x * std::f32::consts::TAU).sin() + 1.0) / 2.0).abs() < 0.002, "{x} {y}");
    }
}

#[test]
fn of_hundreds_of_bones_the_liveliest_are_drawn() {
    let bone = |n| (format!("b{n}"), json!({"rotation": {"0": 0, "1": n}}));
    let clip = clip("a", json!({"bones": (0..300).map(bone).collect::<Map<_, _>>()}));
    let names =
        |svg: &str| Vec::from_iter(texts(svg).into_iter().filter(|text| text.starts_with('b')));
    let all = svg(&clip);
    assert_eq!(names(&all), Vec::from_iter((252..300).map(|n| format!("b{n}"))));
    assert!(all.contains("the other 252"));
    let one = Plot::new(&clip).with_bone("B7").unwrap();
    assert_eq!(names(&one.svg(&mut Sampler::without_geometry([&clip]).unwrap())), ["b7"]);
    assert!(Plot::new(&clip).with_bone("tail").is_err());
}

#[test]
fn hostile_names_stay_text() {
    for (name, shown) in [
        ("</text><script>a</script>", "</text><script>a</script>"),
        ("\"'&amp;]]><!--", "\"'&amp;]]><!--"),
        ("a\0\n\u{1b}\u{ffff}", r"a\u{0}\n\u{1b}\u{ffff}"),
    ] {
        let svg = svg(&clip(name, json!({"bones": {name: {"scale": 2}}})));
        assert_eq!(texts(&svg).iter().filter(|text| *text == shown).count(), 3, "{svg}");
    }
}

#[test]
fn extreme_numbers_stay_inside_the_frame() {
    for length in [1e-40, 0.001, 3e38] {
        for (from, to) in [(0.0, 0.0), (-1e38, 1e38), (3e38, 3e38), (0.0, 1e-40), (1e6, 1e6 + 20.0)]
        {
            let bones = json!({"a": {"position": {"0": from, "1": to}}});
            let points =
                curve(&svg(&clip("a", json!({"animation_length": length, "bones": bones}))), "z");
            assert!(
                points.as_flattened().iter().all(|share| (-0.01..1.01).contains(share)),
                "{points:?}"
            );
        }
    }
}
