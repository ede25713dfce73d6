//! The warning about a picture that shows nothing.

use crate::fixture::*;

#[test]
fn an_empty_picture_is_explained() {
    let moved = |position: &str| pass("").replace("UnityObjectToClipPos(v)", position);
    let table = [
        (pass("Tags { \"LightMode\" = \"Meta\" }"), "no pass that the forward path draws"),
        (pass("Cull Front"), "are culled"),
        (moved("UnityObjectToClipPos(v) + float4(9, 0, 0, 0)"), "outside the view"),
        (moved("UnityObjectToClipPos(v * _Color.a)"), "have no area"),
        (moved("UnityObjectToClipPos(v / _Color.a)"), "NaN or infinite"),
        (pass_with("", "", "clip(_Color.a - 1); return 1;"), "are discarded"),
        (pass("Stencil { Ref 1 Comp Equal }"), "fail the stencil test"),
        (pass("ZTest Greater"), "fail the depth test"),
        (pass_with("", "", "return normalize(_Color);"), "colour is NaN"),
        (pass("ColorMask 0"), "writes no colour"),
        (pass("Blend SrcAlpha OneMinusSrcAlpha"), "leaves the picture as it was"),
    ];
    for (subshader, reason) in table {
        let warnings = Setup::dark().quad(&subshader, [0.0; 4], 0.0).warnings();
        assert!(warnings.contains("empty-picture") && warnings.contains(reason), "{reason}: {warnings}");
    }
    assert!(Setup::dark().quad(&pass(""), [1.0; 4], -20.0).warnings().contains("outside the camera's view"));
}

#[test]
fn a_picture_with_anything_in_it_is_not() {
    // Black on black shows, and so does one pixel of the second object.
    assert_eq!(Setup::dark().quad(&pass(""), [0.0; 4], 0.0).warnings(), "");
    assert_eq!(
        Setup::dark()
            .quad(&pass_with("", "", "return float4(1, 1, 1, _Color.a / _Color.r);"), [0.0; 4], 0.0)
            .warnings(),
        ""
    );
    let speck = pass_with("", "", "clip(any(floor(pixel.xy) != 40) ? -1 : 1); return 1;");
    let setup = Setup::dark().top("size = [64, 64]").quad(&pass("ColorMask 0 ZWrite Off"), [1.0; 4], 0.0);
    assert_eq!(setup.quad(&speck, [1.0; 4], 1.0).warnings(), "");
}

#[test]
fn the_sky_covers_an_opaque_object_that_writes_no_depth() {
    let sky = |subshader: &str| Setup::new().camera("clear = 'skybox'").quad(subshader, [1.0, 0.0, 0.0, 1.0], 0.0);
    let (early, late) =
        (sky(&pass("ZWrite Off")), sky(&format!("Tags {{ \"Queue\" = \"Transparent\" }} {}", pass("ZWrite Off"))));
    assert!(early.warnings().contains("before the sky") && !early.pixels().contains(&RED));
    assert_eq!((late.warnings().as_str(), late.color()), ("", RED));
}
