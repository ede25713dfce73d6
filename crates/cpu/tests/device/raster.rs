//! Coverage, clipping, interpolation, depth, stencil and blending, against values worked out from Direct3D's rules.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

fn blending(source: BlendFactor, destination: BlendFactor, op: BlendOp) -> RenderState {
    let mut state = RenderState::default();
    state.targets[0].blend = Some([Blend { source, destination, op }; 2]);
    state
}

fn adding() -> RenderState {
    blending(BlendFactor::One, BlendFactor::One, BlendOp::Add)
}

fn draws(size: [u32; 2], body: &str, draws: Vec<(RenderState, Vec<Vertex>)>) -> Setup {
    Setup { draws, ..Setup::new(size, "", body) }
}

/// A covering triangle whose `data` is one colour.
fn flat(depth: f32, color: [f32; 4]) -> Vec<Vertex> {
    cover(depth).into_iter().map(|[position, _]| [position, color]).collect()
}

#[test]
fn centres_on_an_edge_belong_to_top_and_left_edges() {
    // A square from the centre of pixel (0, 0) to that of pixel (2, 2), whose diagonal runs through (1, 1).
    let corner = |[x, y]: [f32; 2]| [[x / 2.0 - 1.0, 1.0 - y / 2.0, 0.5, 1.0], [0.0; 4]];
    let square = [[0.5, 0.5], [2.5, 0.5], [2.5, 2.5], [0.5, 0.5], [2.5, 2.5], [0.5, 2.5]].map(corner).to_vec();
    let covered = reds(&draws([4, 4], "return 1;", vec![(adding(), square)]).draw());
    assert_eq!(covered, [[1.0, 1.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0], [0.0; 4], [0.0; 4]].concat());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// The reach takes the fan's rim past the guard band, so that it is clipped.
    #[test]
    fn a_fan_covers_each_pixel_once(centre in [-0.9f32..0.9, -0.9f32..0.9], reach in 5f32..5000.0, depths in prop::array::uniform9(0.1f32..50.0), turn in 0f32..1.0) {
        let vertex = |[x, y]: [f32; 2], w: f32| [[x * w, y * w, 0.05, w], [0.0; 4]];
        let rim = |index: usize| {
            let angle = (index % 8) as f32 * std::f32::consts::FRAC_PI_4 + turn;
            vertex([angle.cos() * reach, angle.sin() * reach], depths[index % 8])
        };
        let fan = (0..8).flat_map(|index| [vertex(centre, depths[8]), rim(index), rim(index + 1)]).collect();
        prop_assert!(reds(&draws([150, 70], "return 1;", vec![(adding(), fan)]).draw()).iter().all(|&count| count == 1.0));
    }
}

/// A quad whose `data.x` runs from 0 on the left, where `w` is 1, to 1 on the right, where it is 3.
fn receding(depths: [f32; 2]) -> Vec<Vertex> {
    let left = |y: f32| [[-1.0, y, depths[0], 1.0], [0.0; 4]];
    let right = |y: f32| [[3.0, 3.0 * y, depths[1] * 3.0, 3.0], [1.0; 4]];
    vec![left(1.0), right(1.0), right(-1.0), left(1.0), right(-1.0), left(-1.0)]
}

#[test]
fn each_interpolation_mode_survives_clipping() {
    // At a fraction s across the screen, the value in perspective is s / (3 - 2s).
    let fractions = [0.125, 0.375, 0.625, 0.875];
    let modes = [
        ("", fractions.map(|s: f32| s / (3.0 - 2.0 * s))),
        ("noperspective", fractions),
        ("nointerpolation", [0.0; 4]),
    ];
    for (mode, expected) in modes {
        // The second crosses the near plane three quarters of the way across.
        for (depths, visible) in [([0.5, 0.5], 4), ([0.25, 1.25], 3)] {
            let mut setup =
                draws([4, 1], "return float4(i.data.x, 1, 0, 0);", vec![(RenderState::default(), receding(depths))]);
            setup.source =
                setup.source.replace("float4 data : TEXCOORD0; }", &format!("{mode} float4 data : TEXCOORD0; }}"));
            let pixels = setup.draw();
            assert_eq!(pixels.iter().filter(|pixel| pixel[1] == 1.0).count(), visible);
            assert_close(&reds(&pixels)[..visible], &expected[..visible], 1e-5);
        }
    }
}

#[test]
fn the_position_input_has_the_pixel_its_depth_and_w() {
    let pixels = draws([4, 1], "return i.pos;", vec![(RenderState::default(), receding([0.0, 1.0]))]).draw();
    // 1 / w is linear on the screen: 1 - 2s / 3.
    assert_close(&pixels[1], &[1.5, 0.5, 0.375, 1.0 / 0.75], 1e-6);
}

#[test]
fn without_depth_clipping_depth_is_clamped() {
    let mut state = RenderState::default();
    let depths = |state: &RenderState| {
        reds(&draws([4, 1], "return i.pos.z + 1;", vec![(state.clone(), receding([-0.5, 1.5]))]).draw())
    };
    assert_close(&depths(&state), &[0.0, 1.25, 1.75, 0.0], 1e-6);
    state.depth.clip = false;
    assert_close(&depths(&state), &[1.0, 1.25, 1.75, 2.0], 1e-6);
}

#[test]
fn clip_distances_cut_and_a_nan_position_draws_nothing() {
    let mut setup = Setup::new([4, 1], "", "return 1;");
    setup.source = setup
        .source
        .replace("TEXCOORD0) { V o", "TEXCOORD0, out float keep : SV_ClipDistance0) { keep = position.x; V o");
    assert_eq!(reds(&setup.draw()), [0.0, 0.0, 1.0, 1.0]);
    setup.draws[0].1[1][0][0] = f32::NAN;
    assert_eq!(reds(&setup.draw()), [0.0; 4]);
}

fn depth_state(compare: Compare, write: bool) -> RenderState {
    let default = RenderState::default();
    RenderState { depth: DepthState { compare, write, ..default.depth }, ..default }
}

#[test]
fn each_depth_comparison() {
    use Compare::*;
    let table = [
        (Never, "---"),
        (Less, "+--"),
        (Equal, "-+-"),
        (LessEqual, "++-"),
        (Greater, "--+"),
        (NotEqual, "+-+"),
        (GreaterEqual, "-++"),
        (Always, "+++"),
    ];
    // Plain, then with the tests after the shader.
    for body in ["return i.data;", "clip(i.data.x); return i.data;"] {
        for (compare, expected) in table {
            let passes = |depth| {
                let both = vec![
                    (depth_state(Always, true), flat(0.5, [0.0; 4])),
                    (depth_state(compare, true), flat(depth, [1.0; 4])),
                ];
                if draws([1, 1], body, both).draw()[0][0] == 1.0 { '+' } else { '-' }
            };
            assert_eq!(String::from_iter([0.25, 0.5, 0.75].map(passes)), expected, "{compare:?}");
        }
    }
}

#[test]
fn a_discarded_pixel_writes_no_depth_even_within_one_draw() {
    let layers = [flat(0.9, [-1.0; 4]), flat(0.6, [2.0; 4]), flat(0.3, [3.0; 4])].concat();
    assert_eq!(
        draws([1, 1], "clip(i.data.x); return i.data;", vec![(depth_state(Compare::Greater, true), layers)]).draw(),
        [[2.0; 4]]
    );
}

#[test]
fn a_shader_can_give_its_own_depth() {
    let mut setup = draws(
        [1, 1],
        "depth = i.data.x; return i.data;",
        vec![(depth_state(Compare::Greater, true), [flat(0.1, [0.7; 4]), flat(0.9, [0.2; 4])].concat())],
    );
    setup.source = setup.source.replace("frag(V i)", "frag(V i, out float depth : SV_Depth)");
    assert_eq!(setup.draw(), [[0.7; 4]]);
}

#[test]
fn slope_bias_moves_depth_by_that_many_pixels() {
    let mut state = RenderState::default();
    state.depth.slope_bias = -0.5;
    assert_close(
        &reds(&draws([4, 1], "return i.pos.z;", vec![(state, receding([0.0, 1.0]))]).draw()),
        &[0.0, 0.25, 0.5, 0.75],
        1e-6,
    );
}

fn stencil(reference: u8, compare: Compare, [pass, fail, depth_fail]: [StencilOp; 3]) -> RenderState {
    let face = StencilFace { compare, pass, fail, depth_fail };
    RenderState {
        stencil: StencilState { reference, read_mask: 255, write_mask: 255, front: face, back: face },
        ..RenderState::default()
    }
}

/// The stencil value after it has been set to `start` and `state` has been drawn.
fn stencil_after(start: u8, state: RenderState, triangle: Vec<Vertex>) -> f32 {
    let first = (stencil(start, Compare::Always, [StencilOp::Replace; 3]), flat(0.5, [0.0; 4]));
    let probes =
        (0..=255).map(|value| (stencil(value, Compare::Equal, [StencilOp::Keep; 3]), flat(0.5, [value.into(); 4])));
    draws([1, 1], "return i.data;", [first, (state, triangle)].into_iter().chain(probes).collect()).draw()[0][0]
}

#[test]
fn each_stencil_operation() {
    use StencilOp::*;
    let table = [
        (Keep, 7, 7),
        (Zero, 7, 0),
        (Replace, 7, 9),
        (IncrementClamp, 255, 255),
        (IncrementClamp, 7, 8),
        (DecrementClamp, 0, 0),
        (Invert, 7, 248),
        (IncrementWrap, 255, 0),
        (DecrementWrap, 0, 255u8),
    ];
    for (op, start, expected) in table {
        assert_eq!(
            stencil_after(start, stencil(9, Compare::Always, [op, Keep, Keep]), cover(0.5)),
            f32::from(expected),
            "{op:?}"
        );
    }
}

#[test]
fn stencil_outcomes_masks_and_faces() {
    let outcomes = [StencilOp::IncrementWrap, StencilOp::DecrementWrap, StencilOp::Zero];
    // The reference stands on the left of the comparison.
    assert_eq!(stencil_after(7, stencil(3, Compare::Less, outcomes), cover(0.5)), 8.0);
    assert_eq!(stencil_after(7, stencil(9, Compare::Less, outcomes), cover(0.5)), 6.0);
    let hidden = RenderState { depth: depth_state(Compare::Never, false).depth, ..stencil(3, Compare::Less, outcomes) };
    assert_eq!(stencil_after(7, hidden, cover(0.5)), 0.0);

    let mut masked = stencil(0xa3, Compare::Equal, [StencilOp::Replace, StencilOp::Keep, StencilOp::Keep]);
    (masked.stencil.read_mask, masked.stencil.write_mask) = (0x0f, 0x30);
    assert_eq!(stencil_after(0x53, masked, cover(0.5)), 0x63 as f32);

    let mut two_sided = stencil(0, Compare::Always, outcomes);
    two_sided.stencil.back.pass = StencilOp::Invert;
    assert_eq!(stencil_after(7, two_sided.clone(), cover(0.5)), 8.0);
    assert_eq!(stencil_after(7, two_sided, cover(0.5).into_iter().rev().collect()), 248.0);
}

const SOURCE: [f32; 4] = [0.8, 0.4, 0.2, 0.25];
const DESTINATION: [f32; 4] = [0.1, 0.5, 0.6, 0.9];

fn blended(state: RenderState) -> [f32; 4] {
    Setup { clear: DESTINATION, ..draws([1, 1], "return i.data;", vec![(state, flat(0.5, SOURCE))]) }.draw()[0]
}

#[test]
fn each_blend_factor_and_operation() {
    use BlendFactor::*;
    let inverse = |color: [f32; 4]| color.map(|channel| 1.0 - channel);
    let factors = [
        (Zero, [0.0; 4]),
        (One, [1.0; 4]),
        (SrcColor, SOURCE),
        (DstColor, DESTINATION),
        (SrcAlpha, [0.25; 4]),
        (DstAlpha, [0.9; 4]),
        (OneMinusSrcColor, inverse(SOURCE)),
        (OneMinusDstColor, inverse(DESTINATION)),
        (OneMinusSrcAlpha, [0.75; 4]),
        (OneMinusDstAlpha, [0.1; 4]),
        (SrcAlphaSaturate, [0.1, 0.1, 0.1, 1.0]),
    ];
    for (factor, weights) in factors {
        assert_close(
            &blended(blending(factor, Zero, BlendOp::Add)),
            &[0, 1, 2, 3].map(|at| SOURCE[at] * weights[at]),
            1e-6,
        );
        assert_close(
            &blended(blending(Zero, factor, BlendOp::Add)),
            &[0, 1, 2, 3].map(|at| DESTINATION[at] * weights[at]),
            1e-6,
        );
    }
    assert_close(&blended(blending(One, One, BlendOp::Subtract)), &[0.7, -0.1, -0.4, -0.65], 1e-6);
    assert_close(&blended(blending(One, One, BlendOp::ReverseSubtract)), &[-0.7, 0.1, 0.4, 0.65], 1e-6);
    assert_eq!(blended(blending(Zero, Zero, BlendOp::Min)), [0.1, 0.4, 0.2, 0.25]);
    assert_eq!(blended(blending(Zero, Zero, BlendOp::Max)), [0.8, 0.5, 0.6, 0.9]);
}

#[test]
fn a_target_rounds_and_clamps_between_blends() {
    let sum = |format, values: &[f32]| {
        let layers = values.iter().map(|&value| (adding(), flat(0.5, [value; 4]))).collect();
        Setup { format, ..draws([1, 1], "return i.data;", layers) }.draw()[0]
    };
    assert_eq!(sum(Format::Rgba8, &[0.001; 5]), [0.0; 4]);
    assert_eq!(sum(Format::Rgba8, &[3.0, -0.5]), [1.0; 4]);
    // Half of full light is stored as sRGB 188, and in alpha as 128.
    assert_close(&sum(Format::Rgba8Srgb, &[0.5]), &[0.502886, 0.502886, 0.502886, 128.0 / 255.0], 1e-6);
    // Halves step by 2 from 2048, and end at 65504.
    assert_eq!(sum(Format::Rgba16Float, &[2048.0, 0.9, 0.9]), [2048.0; 4]);
    assert_eq!(sum(Format::Rgba16Float, &[-2051.1]), [-2052.0; 4]);
    assert_eq!(sum(Format::Rgba16Float, &[65519.0]), [65504.0; 4]);
    assert_eq!(sum(Format::Rgba16Float, &[65521.0]), [f32::INFINITY; 4]);
    assert_eq!(sum(Format::Rgba32Float, &[2048.0, 0.5]), [2048.5; 4]);
}

#[test]
fn srgb_encoding_is_within_direct3ds_tolerance() {
    let setup = Setup { format: Format::Rgba8Srgb, ..Setup::new([4000, 1], "", "return i.data.x * i.data.x;") };
    for (index, stored) in reds(&setup.draw()).into_iter().enumerate() {
        let exact = ((index as f32 + 0.5) / 4000.0).powi(2);
        assert!((linear_to_srgb(stored) - linear_to_srgb(exact)).abs() * 255.0 < 0.53, "{exact} is stored as {stored}");
    }
}
