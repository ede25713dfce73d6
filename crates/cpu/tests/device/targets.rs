//! What targets hold, and how it is sampled, copied and read.

use crate::rig::*;
use crate::*;

const CLAMP: Sampler =
    Sampler { filter: Filter::Bilinear, wrap: [Wrap::Clamp; 3], anisotropy: 0, compare: Compare::GreaterEqual };

#[test]
fn each_format_rounds_alike_when_drawn_cleared_copied_and_sampled() {
    let color = [0.3, 2.0, -1.0, 0.6];
    // As a half, 0.3 is 1229 / 4096. In sRGB it is 148.9 / 255.
    let table = [
        (Format::Rgba8, [77.0 / 255.0, 1.0, 0.0, 0.6]),
        (Format::Rgba8Srgb, [srgb_to_linear(149.0 / 255.0), 1.0, 0.0, 0.6]),
        (Format::Rgb10A2, [307.0 / 1023.0, 1.0, 0.0, 2.0 / 3.0]),
        (Format::Rgba16Float, [1229.0 / 4096.0, 2.0, -1.0, 1229.0 / 2048.0]),
        (Format::Rgba32Float, color),
        (Format::R8, [77.0 / 255.0, 0.0, 0.0, 1.0]),
        (Format::R16Float, [1229.0 / 4096.0, 0.0, 0.0, 1.0]),
        (Format::R32Float, [0.3, 0.0, 0.0, 1.0]),
    ];
    on_every_device([67, 3], |rig| {
        let source = rig.target(Format::Rgba32Float);
        rig.fill(source, "float4(0.3, 2, -1, 0.6)");
        for (format, expected) in table {
            let [drawn, cleared, copied] = [format; 3].map(|format| rig.target(format));
            rig.fill(drawn, "float4(0.3, 2, -1, 0.6)");
            rig.device
                .render(&RenderPass::new(vec![ColorAttachment::new(cleared, Some(color))], None, vec![]))
                .unwrap();
            rig.device.copy(source.into(), copied.into());
            for target in [drawn, cleared, copied] {
                let sampled = rig.sample((target, CLAMP), "Texture2D", "map.Sample(plain, i.data.xy * 0.9)");
                sampled.iter().chain(&rig.read(target)).for_each(|pixel| assert_close(pixel, &expected, 1e-7));
            }
        }
    });
}

#[test]
fn a_half_keeps_tiny_huge_and_missing_numbers() {
    on_every_device([1, 1], |rig| {
        let target = rig.target(Format::Rgba16Float);
        rig.fill(target, "float4(-2.6 * exp2(-24), 65519, 65520, sqrt(-i.pos.x))");
        assert_same_bits(&rig.read(target), &[[-3.0 * 2f32.powi(-24), 65504.0, f32::INFINITY, f32::NAN]], "");
    });
}

#[test]
fn a_target_is_filtered_wrapped_gathered_and_loaded() {
    on_every_device([2, 2], |rig| {
        let target = rig.target(Format::Rgba16Float);
        rig.fill(target, "floor(i.pos.x) * 4 + floor(i.pos.y) * 8 + 1");
        let (repeat, point) = (Sampler::default(), Sampler { filter: Filter::Point, ..CLAMP });
        for (sampler, read, expected) in [
            (CLAMP, "Sample(plain, i.data.xy - float2(0.125, 0))", [1.0, 4.0, 9.0, 12.0]),
            (repeat, "Sample(plain, i.data.xy - float2(0.125, 0))", [2.0, 4.0, 10.0, 12.0]),
            (CLAMP, "Sample(plain, i.data.xy + 0.125)", [4.0, 7.0, 10.0, 13.0]),
            (repeat, "Sample(plain, i.data.xy + 0.125)", [4.0, 6.0, 8.0, 10.0]),
            (point, "Sample(plain, i.data.xy + float2(0.3, 0))", [5.0, 5.0, 13.0, 13.0]),
            (point, "Sample(plain, i.data.xy, int2(0, -1))", [1.0, 5.0, 1.0, 5.0]),
            (CLAMP, "Gather(plain, 0.5)[dot(floor(i.pos.xy), float2(1, 2))]", [9.0, 13.0, 5.0, 1.0]),
            (CLAMP, "Load(int3(i.pos.x + 1, i.pos.y, 0))", [5.0, 0.0, 13.0, 0.0]),
        ] {
            assert_eq!(reds(&rig.sample((target, sampler), "Texture2D", &format!("map.{read}"))), expected, "{read}");
        }
    });
}

#[test]
fn depth_is_sampled_raw_and_by_each_comparison() {
    on_every_device([4, 1], |rig| {
        let depth = rig.target(Format::Depth);
        let source = format!("{VERTEX} float frag(V i) : SV_Depth {{ return floor(i.pos.x) / 4; }}");
        let draw = with_state(rig.draw(&source, &cover(0.5)), |state| state.depth.write = true);
        rig.device.render(&RenderPass::new(vec![], Some(DepthAttachment::new(depth, Some(0.0))), vec![draw])).unwrap();
        assert_eq!(
            reds(&rig.sample((depth, CLAMP), "Texture2D", "map.Sample(plain, i.data.xy)")),
            [0.0, 0.25, 0.5, 0.75]
        );
        // Each pixel takes three quarters of its own verdict and one of the next.
        for (compare, expected) in [
            (Compare::GreaterEqual, [1.0, 0.75, 0.0, 0.0]),
            (Compare::Greater, [0.75, 0.0, 0.0, 0.0]),
            (Compare::Less, [0.0, 0.25, 1.0, 1.0]),
            (Compare::LessEqual, [0.25, 1.0, 1.0, 1.0]),
            (Compare::Equal, [0.25, 0.75, 0.0, 0.0]),
            (Compare::NotEqual, [0.75, 0.25, 1.0, 1.0]),
            (Compare::Always, [1.0; 4]),
            (Compare::Never, [0.0; 4]),
        ] {
            let read = "map.SampleCmpLevelZero(comparing, i.data.xy + float2(1 / 16.0, 0), 0.25)";
            assert_eq!(reds(&rig.sample((depth, Sampler { compare, ..CLAMP }), "Texture2D", read)), expected);
        }
    });
}

#[test]
fn cubes_of_colour_and_of_depth_blend_across_their_faces() {
    on_every_device([4, 1], |rig| {
        let [color, depth] =
            [Format::Rgba16Float, Format::Depth].map(|own| rig.device.create_target(Target::cube(4, own)));
        for layer in 0..6 {
            let ([face, depths], value) =
                ([color, depth].map(|target| Surface { target, layer, level: 0 }), layer as f32 / 8.0);
            let depth = Some(DepthAttachment::new(depths, Some(value)));
            rig.device
                .render(&RenderPass::new(vec![ColorAttachment::new(face, Some([value; 4]))], depth, vec![]))
                .unwrap();
        }
        let read = "map.SampleLevel(plain, float4x3(-1, 0, 0, 0, 0, -1, 1, 0, 1, 0, -1, 1)[i.pos.x], 0) * 8";
        for target in [color, depth] {
            assert_eq!(reds(&rig.sample((target, CLAMP), "TextureCube", read)), [1.0, 5.0, 2.0, 3.5]);
        }
    });
}

#[test]
fn mip_levels_are_generated_or_drawn_from_each_other() {
    on_every_device([4, 1], |rig| {
        let target = rig.device.create_target(Target::new([4, 1], Format::R32Float).with_mips());
        rig.fill(target, "floor(i.pos.x)");
        rig.device.generate_mips(target);
        let read = "map.SampleLevel(plain, 0.125, floor(i.pos.x))";
        assert_eq!(reds(&rig.sample((target, CLAMP), "Texture2D", read)), [0.0, 0.5, 1.5, 1.5]);
        let source = shading("Texture2D map;", "return map.Load(int3(1, 0, 1)) * 2;");
        let draw = rig.draw_reading(&source, &cover(0.5), Some((target, CLAMP)));
        rig.render(Surface { target, layer: 0, level: 2 }, vec![draw]);
        assert_eq!(reds(&rig.sample((target, CLAMP), "Texture2D", read)), [0.0, 0.5, 5.0, 5.0]);
    });
}

#[test]
fn a_pass_that_samples_its_own_target_sees_what_it_held_before() {
    on_every_device([130, 1], |rig| {
        let target = rig.target(Format::R32Float);
        rig.fill(target, "floor(i.pos.x)");
        let source = shading("Texture2D map;", "return map.Load(int3(130 - i.pos.x, 0, 0)) + 1;");
        let draw = rig.draw_reading(&source, &cover(0.5), Some((target, CLAMP)));
        (0..2).for_each(|_| rig.render(target, vec![draw.clone(); 2]));
        assert!(reds(&rig.read(target)).into_iter().eq((2..132).map(|x| x as f32)));
    });
}

#[test]
fn a_clear_reaches_tiles_that_an_earlier_pass_drew_to() {
    on_every_device([130, 1], |rig| {
        let (target, draw) = (rig.target(Format::Rgba8), rig.draw(&shading("", "return 1;"), &cover(0.5)));
        for x in [0, 129, 64] {
            rig.render(target, vec![Draw { scissor: Some(Rect { origin: [x, 0], size: [1, 1] }), ..draw.clone() }]);
            let expected: Vec<_> = (0..130).map(|own| [if own == x { 255 } else { 0 }; 4]).collect();
            assert_eq!(rig.device.read_bytes(target.into()), expected);
        }
        rig.device.release_texture(target);
        assert_eq!(rig.target(Format::Rgba8), target);
        assert_eq!(rig.read(target), [[0.0; 4]; 130]);
    });
}

#[test]
fn a_target_is_read_pixel_for_pixel_either_way_up_and_between_its_pixels() {
    on_every_device([22, 13], |rig| {
        let target = rig.target(Format::Rgba16Float);
        rig.fill(target, "float4(floor(i.pos.xy), 0, floor(i.pos.x) + 32 * floor(i.pos.y))");
        let sampler = Sampler { wrap: [Wrap::Clamp; 3], ..Sampler::default() };
        for (flips, shift) in [(false, 0.0), (true, 0.0), (false, 0.25), (true, 0.25)] {
            let row = if flips { "13 - i.pos.y" } else { "i.pos.y" };
            let read = format!("map.Sample(plain, (float2(i.pos.x, {row}) + {shift:?}) / float2(22, 13))");
            for (index, pixel) in rig.sample((target, sampler), "Texture2D", &read).into_iter().enumerate() {
                let (x, y) = ((index % 22) as f32, (index / 22) as f32);
                let (x, y) = ((x + shift).min(21.0), (if flips { 12.0 - y } else { y } + shift).min(12.0));
                assert_eq!(pixel, [x, y, 0.0, x + 32.0 * y]);
            }
        }
    });
}
