use crate::rig::*;
use crate::*;

fn multisampled(rig: &mut Rig, format: Format, samples: u32) -> TextureId {
    rig.device.create_target(Target { samples, ..Target::new(rig.size, format) })
}

fn resolved(rig: &mut Rig, samples: u32, draw: Draw) -> Vec<f32> {
    let target = multisampled(rig, Format::R32Float, samples);
    rig.render(target, vec![draw]);
    reds(&rig.read(target))
}

/// Covers what is left of `x`, with `data.x` the column.
fn left_of(rig: &Rig, x: f32) -> [Vertex; 3] {
    [rig.at(x, -8.0, x), rig.at(x, 8.0, x), rig.at(-8.0, 0.0, -8.0)]
}

#[test]
fn samples_lie_at_the_standard_positions() {
    let source = format!(
        "{VERTEX} float4 frag(uint covered : SV_Coverage) : SV_Target {{ return covered / (float)countbits(covered); }}"
    );
    on_every_device([1, 1], |rig| {
        // The samples left of 5/16, and those above it.
        for (samples, expected) in [(2, [0b10, 0b10]), (4, [0b0100, 0b0001]), (8, [0b0011_0000, 0b1000_1000])] {
            let above = [rig.at(-8.0, 0.3125, 0.0), rig.at(8.0, 0.3125, 0.0), rig.at(0.0, -8.0, 0.0)];
            for (triangle, mask) in [left_of(rig, 0.3125), above].iter().zip(expected) {
                let draw = rig.draw(&source, triangle);
                assert_eq!(resolved(rig, samples, draw), [mask as f32 / samples as f32]);
            }
        }
    });
}

#[test]
fn a_shader_that_takes_the_sample_index_runs_for_each_sample() {
    on_every_device([2, 1], |rig| {
        let source = format!("{VERTEX} float4 frag(uint own : SV_SampleIndex) : SV_Target {{ return exp2(own) * 4; }}");
        let draw = rig.draw(&source, &left_of(rig, 1.5));
        assert_eq!(resolved(rig, 4, draw), [15.0, 5.0]);
    });
}

#[test]
fn a_centroid_stays_inside_its_triangle() {
    on_every_device([2, 1], |rig| {
        // Of the second pixel, only the sample at 1.125 is covered.
        for (modifier, expected) in [("", [0.5, 1.5 / 4.0]), ("centroid", [0.5, 1.125 / 4.0])] {
            let source =
                format!("{VERTEX} float4 frag({modifier} float4 data : TEXCOORD0) : SV_Target {{ return data; }}");
            let draw = rig.draw(&source, &left_of(rig, 1.25));
            assert_close(&resolved(rig, 4, draw), &expected, 1e-5);
        }
    });
}

#[test]
fn alpha_and_a_coverage_output_drop_samples() {
    on_every_device([5, 1], |rig| {
        let draw = rig.draw(&shading("", "return float4(4, 0, 0, floor(i.pos.x) / 4);"), &cover(0.5));
        assert_eq!(
            resolved(rig, 4, with_state(draw, |state| state.alpha_to_coverage = true)),
            [0.0, 1.0, 2.0, 3.0, 4.0]
        );
        let source = format!(
            "{VERTEX} float4 frag(V i, out uint kept : SV_Coverage) : SV_Target {{ kept = i.pos.x; return 8; }}"
        );
        let draw = rig.draw(&source, &cover(0.5));
        assert_eq!(resolved(rig, 8, draw), [0.0, 1.0, 1.0, 2.0, 1.0]);
    });
}

#[test]
fn depth_is_kept_for_each_sample_and_colours_resolve_in_linear_light() {
    on_every_device([3, 1], |rig| {
        let [color, depth] = [Format::Rgba8Srgb, Format::Depth].map(|format| multisampled(rig, format, 4));
        // The slope passes through the flat one at the centre of the second pixel.
        let slope: Vec<_> =
            cover(0.0).into_iter().map(|[at, data]| [[at[0], at[1], 0.5 + at[0] / 8.0, 1.0], data]).collect();
        for (body, vertices, clear) in [("return 0;", cover(0.5), Some(0.0)), ("return 1;", slope, None)] {
            let draw = rig.draw(&shading("", body), &vertices);
            let draw = with_state(draw, |state| (state.depth.compare, state.depth.write) = (Compare::Greater, true));
            let pass = RenderPass::new(
                vec![ColorAttachment::new(color, None)],
                Some(DepthAttachment::new(depth, clear)),
                vec![draw],
            );
            rig.device.render(&pass).unwrap();
        }
        assert_eq!(rig.device.read_bytes(color.into()), [[0; 4], [188, 188, 188, 128], [255; 4]]);
        let copy = rig.target(Format::R32Float);
        rig.device.copy(color.into(), copy.into());
        // A copy is resolved in its source's format, as in Direct3D.
        assert_eq!(reds(&rig.read(copy)), [0.0, srgb_to_linear(188.0 / 255.0), 1.0]);
        // The first sample is 3/8 of the way across its pixel.
        assert_close(&reds(&rig.read(depth)), &[0.5, 0.5, 0.5 + (2.375 / 1.5 - 1.0) / 8.0], 1e-6);
    });
}

#[test]
fn a_line_is_a_rectangle_of_1_4_pixels_and_a_point_a_square_of_one() {
    on_every_device([1, 3], |rig| {
        let source = shading("", "return 8;");
        let line = rig.draw(&source, &[rig.at(-1.0, 1.5, 0.0), rig.at(2.0, 1.5, 0.0)]);
        // From 0.8 to 2.2, it takes in the rows of samples at 13/16, 15/16, 33/16 and 35/16.
        assert_eq!(resolved(rig, 8, Draw { topology: Topology::Lines, ..line }), [2.0, 8.0, 2.0]);
        let point = rig.draw(&source, &[rig.at(0.5, 1.25, 0.0)]);
        assert_eq!(resolved(rig, 8, Draw { topology: Topology::Points, ..point }), [2.0, 6.0, 0.0]);
    });
}
