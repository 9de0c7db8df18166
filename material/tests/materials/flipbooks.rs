//! Which frame a texture shows when.

use bedrock_material::{Diagnostics, Flipbook, FrameOrder, Material, Recipe, Source, Texture};

/// A picture whose pixels have the reds 0, 10, 20 and so on, with the number of its warnings.
fn picture([width, height]: [u8; 2], flipbook: &Flipbook) -> (Texture, usize) {
    let pixels = (0..width * height).map(|at| [10 * at, 0, 0, 255]).collect();
    let mut warnings = Diagnostics::new();
    let still = Texture::new("strip", width.into(), pixels).unwrap();
    (still.with_flipbook(flipbook, &mut warnings), warnings.len())
}

/// The red of the first pixel at each of the first ticks.
fn reds(texture: &Texture) -> [u8; 6] {
    std::array::from_fn(|tick| texture.at((tick as f32 * 0.05).into()).pixels()[0][0])
}

fn mcmeta(animation: &str) -> Result<Option<Flipbook>, bedrock_material::Diagnostic> {
    Flipbook::parse_mcmeta(&Source::new("a.png.mcmeta", format!(r#"{{"animation": {animation}}}"#)))
}

#[test]
fn a_strip_plays_in_its_order() {
    let cases = [
        (FrameOrder::Forward, [0, 10, 20, 0, 10, 20]),
        (FrameOrder::Backward, [20, 10, 0, 20, 10, 0]),
        (FrameOrder::BackAndForth, [0, 10, 20, 10, 0, 10]),
        (FrameOrder::Custom(vec![(2, Some(0.15)), (1, None)]), [20, 20, 20, 10, 20, 20]),
    ];
    for (order, expected) in cases {
        let (texture, warnings) = picture([1, 3], &Flipbook::strip(1.0, 0.05).with_order(order));
        assert_eq!((reds(&texture), warnings), (expected, 0));
        let baked = Recipe::new(Material::BLANK, [Some(texture)]).at(0.1).bake().unwrap();
        assert_eq!(baked.color().pixels(), [[expected[2], 0, 0, 255]]);
    }
    assert!(!picture([2, 4], &Flipbook::strip(0.5, 0.05)).0.is_animated());
}

#[test]
fn an_mcmeta_file_cuts_and_times_the_frames() {
    let cases = [
        ("{}", [1, 3], [0, 10, 20, 0, 10, 20], 0),
        (r#"{"frametime": 2, "interpolate": true}"#, [1, 3], [0, 5, 10, 15, 20, 10], 0),
        (r#"{"frames": [2, {"index": 0, "time": 3}]}"#, [1, 3], [20, 0, 0, 0, 20, 0], 0),
        (r#"{"width": 1, "height": 2}"#, [2, 4], [0, 10, 40, 50, 0, 10], 0),
        (r#"{"frames": [1, 7]}"#, [1, 3], [10; 6], 1),
        (r#"{"width": 9}"#, [1, 3], [0; 6], 1),
    ];
    for (animation, size, expected, warned) in cases {
        let (texture, warnings) = picture(size, &mcmeta(animation).unwrap().unwrap());
        assert_eq!((reds(&texture), warnings), (expected, warned), "{animation}");
    }
}

#[test]
fn a_broken_mcmeta_file_is_a_warning_with_a_place() {
    assert_eq!(mcmeta("null").unwrap(), None);
    for animation in ["[]", "{", r#"{"frametime": 0}"#, r#"{"frames": [-1]}"#, r#"{"width": 0}"#] {
        let warning = mcmeta(animation).unwrap_err();
        assert_eq!((warning.code().name(), warning.line()), ("bad-flipbook", Some(1)));
    }
}

#[test]
fn any_time_and_any_speed_show_a_frame() {
    for speed in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        let (texture, _) = picture([1, 3], &Flipbook::strip(1.0, speed).interpolated());
        for time in [-0.01, 1e300, f64::NAN, f64::INFINITY] {
            assert_eq!(texture.at(time).pixels().len(), 1);
        }
    }
}

#[cfg(feature = "image")]
#[test]
fn only_a_flipbook_may_be_taller_than_the_limit() {
    let [low, high] = 5000_u16.to_le_bytes();
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, low, high, 8, 0];
    let tga = [&header[..], &[7; 5000]].concat();
    assert!(Texture::decode("tall", &tga).unwrap_err().message().contains("over 4096"));
    let decode = |aspect| {
        let flipbook = Flipbook::strip(aspect, 1.0);
        Texture::decode_flipbook("tall", &tga, &flipbook, &mut Diagnostics::new())
    };
    assert_eq!(decode(1.0).unwrap().at(0.0).pixels(), [[7, 7, 7, 255]]);
    assert!(decode(1e-4).is_err());
}
