//! Filtering, wrapping and the choice of mip level, against values worked out from Direct3D's rules.

use crate::*;

fn floats(size: [u32; 2], values: &[f32]) -> Image {
    Image { size, pixels: Pixels::Floats(values.iter().map(|&value| [value; 4]).collect()) }
}

fn bytes(size: [u32; 2], values: &[u8], srgb: bool) -> Image {
    Image { size, pixels: Pixels::Bytes { srgb, data: values.iter().map(|&value| [value; 4]).collect() } }
}

fn flat(image: Image) -> Texture {
    Texture::new(TextureKind::Flat, vec![image], false)
}

fn read(texture: &Texture, filter: Filter, wrap: Wrap, declaration: &str, calls: &[impl AsRef<str>]) -> Vec<[f32; 4]> {
    read_with(texture, Sampler { filter, wrap: [wrap; 3], anisotropy: 1, ..Sampler::default() }, declaration, calls)
}

/// One pixel for each call.
fn read_with(texture: &Texture, sampler: Sampler, declaration: &str, calls: &[impl AsRef<str>]) -> Vec<[f32; 4]> {
    let cases: String = calls
        .iter()
        .enumerate()
        .map(|(x, call)| format!("if ((int)i.pos.x == {x}) c = {};\n", call.as_ref()))
        .collect();
    let setup = Setup::new(
        [calls.len() as u32, 1],
        &format!("SamplerState s; {declaration}"),
        &format!("float4 c = 0; {cases} return c;"),
    );
    Setup { texture: Some(texture.clone()), sampler, ..setup }.draw()
}

#[test]
fn wrap_modes_on_both_axes_and_both_kinds_of_texel() {
    // The texels' centres are at 0.125, 0.375, 0.625 and 0.875.
    let places = [-0.375, -0.0625, 0.25, 1.0, 1.375, 2.625];
    let table = [
        (Filter::Point, Wrap::Repeat, [2.0, 3.0, 1.0, 0.0, 1.0, 2.0]),
        (Filter::Point, Wrap::Clamp, [0.0, 0.0, 1.0, 3.0, 3.0, 3.0]),
        (Filter::Bilinear, Wrap::Repeat, [2.0, 2.25, 0.5, 1.5, 1.0, 2.0]),
        (Filter::Bilinear, Wrap::Clamp, [0.0, 0.0, 0.5, 3.0, 3.0, 3.0]),
        (Filter::Bilinear, Wrap::Mirror, [1.0, 0.0, 0.5, 3.0, 2.0, 2.0]),
        (Filter::Bilinear, Wrap::MirrorOnce, [1.0, 0.0, 0.5, 3.0, 3.0, 3.0]),
    ];
    for (size, swizzle) in [([4, 1], "xy"), ([1, 4], "yx")] {
        let calls = places.map(|place| format!("3 * tex2D(t, float2({place:?}, 0.5).{swizzle})"));
        for image in [bytes(size, &[0, 85, 170, 255], false), floats(size, &[0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0])] {
            for (filter, wrap, expected) in table {
                assert_close(&reds(&read(&flat(image.clone()), filter, wrap, "sampler2D t;", &calls)), &expected, 1e-4);
            }
        }
    }
}

#[test]
fn srgb_texels_are_decoded_before_they_are_filtered() {
    let pixels = read(
        &flat(bytes([2, 1], &[128, 255], true)),
        Filter::Bilinear,
        Wrap::Clamp,
        "sampler2D t;",
        &["tex2D(t, 0)", "tex2D(t, 0.5)", "tex2D(t, 1)"],
    );
    assert_close(&pixels[0], &[0.21586, 0.21586, 0.21586, 128.0 / 255.0], 2e-5);
    assert_close(&pixels[1][..1], &[0.60793], 3e-5);
    assert_eq!(pixels[2], [1.0; 4]);
}

/// Sixteen texels wide, with each level holding its own number.
fn numbered_levels() -> Texture {
    let level = |level: u32| vec![floats([16 >> level; 2], &vec![level as f32; 256 >> (2 * level)])];
    Texture { kind: TextureKind::Flat, is_array: false, levels: (0..5).map(level).collect() }
}

#[test]
fn the_mip_level_is_the_log_of_a_pixels_longer_side() {
    let calls = [
        "tex2D(t, i.pos.xy / 64)",
        "tex2D(t, i.pos.xy / 4)",
        "tex2D(t, i.pos.xy * float2(1, 3) / 16)",
        "tex2D(t, i.pos.xx * float2(3, 4) / 16)",
        "tex2D(t, i.pos.xy * 100)",
        "tex2Dbias(t, float4(i.pos.xy / 8, 0, 1.25))",
        "tex2Dlod(t, float4(i.pos.xy, 0, 0.75))",
        "tex2Dgrad(t, 0, float2(0.5, 0), 0)",
        "tex2Dproj(t, float4(i.pos.xy, 0, 8))",
    ];
    let exact = [0.0, 2.0, 3f32.log2(), 5f32.log2(), 4.0, 2.25, 0.75, 3.0, 1.0];
    let levels = |filter| reds(&read(&numbered_levels(), filter, Wrap::Repeat, "sampler2D t;", &calls));
    assert_close(&levels(Filter::Trilinear), &exact, 0.005);
    assert_eq!(levels(Filter::Bilinear), exact.map(f32::round));
}

#[test]
fn coordinates_that_are_no_numbers_read_inside_the_texture() {
    let calls =
        ["tex2D(t, i.data.z / i.data.z)", "tex2D(t, 1 / i.data.z)", "tex2Dlod(t, -1 / i.data.z)", "tex2Dlod(t, 1e30)"];
    for wrap in [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror] {
        let texture = Texture::new(TextureKind::Flat, vec![bytes([3, 5], &[255; 15], false)], true);
        assert_eq!(read(&texture, Filter::Trilinear, wrap, "sampler2D t;", &calls), [[1.0; 4]; 4]);
    }
}

#[test]
fn load_gather_offsets_and_sizes() {
    let texture =
        Texture::new(TextureKind::Flat, vec![floats([4, 2], &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0])], true);
    let declaration = "Texture2D t; SamplerComparisonState depth; float4 size() { float3 d; t.GetDimensions(1, d.x, d.y, d.z); return d.xyzz; }";
    let calls = [
        "t.Load(int3(2, 1, 0))",
        "t.Load(int3(4, 0, 0)) + t.Load(int3(0, -1, 0)) + t.Load(int3(0, 0, 3))",
        "t.mips[1][int2(1, 0)]",
        "t.Gather(s, float2(0.25, 0.5))",
        "t.SampleLevel(s, float2(0.125, 0.25), 0, int2(2, 1))",
        "t.SampleCmpLevelZero(depth, float2(0.25, 0.5), 5.5)",
        "size()",
    ];
    let expected = [[7.0; 4], [0.0; 4], [5.5; 4], [5.0, 6.0, 2.0, 1.0], [7.0; 4], [0.75; 4], [2.0, 1.0, 3.0, 3.0]];
    assert_eq!(read(&texture, Filter::Bilinear, Wrap::Repeat, declaration, &calls), expected);
}

#[test]
fn cube_faces_lie_as_in_direct3d_and_blend_across_edges() {
    // Each texel holds ten times its face, plus its place in that face: 0 and 1 above, 2 and 3 below.
    let faces = (0..6u8)
        .map(|face| floats([2, 2], &[0.0, 1.0, 2.0, 3.0].map(|place| f32::from(face) * 10.0 + place)))
        .collect();
    let cube = Texture::new(TextureKind::Cube, faces, false);
    let directions = ["2, 1, -1", "-2, 1, -1", "1, 2, 1", "1, -2, 1", "1, -1, 2", "1, -1, -2", "2, 1, 2"];
    let calls = directions.map(|direction| format!("texCUBE(t, float3({direction}))"));
    // The last is on the edge between the upper left of +X and the upper right of +Z.
    assert_eq!(
        reds(&read(&cube, Filter::Bilinear, Wrap::Repeat, "samplerCUBE t;", &calls)),
        [1.0, 10.0, 23.0, 31.0, 43.0, 52.0, 20.5]
    );
}

#[test]
fn a_volume_blends_slices_and_an_array_picks_one() {
    let layers = || [10.0, 20.0, 30.0, 40.0].map(|value| floats([1, 1], &[value])).to_vec();
    let volume = Texture::new(TextureKind::Volume, layers(), true);
    let calls = ["tex3D(t, 0.375)", "tex3D(t, 0.5)", "tex3D(t, 1)", "tex3Dlod(t, float4(0, 0, 0.75, 1))"];
    assert_eq!(reds(&read(&volume, Filter::Bilinear, Wrap::Repeat, "sampler3D t;", &calls)), [20.0, 25.0, 25.0, 35.0]);
    let calls = [-3.0, 1.4, 1.6, 9.0].map(|layer| format!("t.Sample(s, float3(0, 0, {layer:?}))"));
    let array = Texture::new(TextureKind::Flat, layers(), false);
    assert_eq!(
        reds(&read(&array, Filter::Bilinear, Wrap::Repeat, "Texture2DArray t;", &calls)),
        [10.0, 20.0, 30.0, 40.0]
    );
}

/// Cubes whose faces each hold their own number, counting on from cube to cube.
fn numbered_faces(cubes: u8) -> Texture {
    Texture::new(TextureKind::Cube, (0..cubes * 6).map(|face| floats([2, 2], &[face.into(); 4])).collect(), false)
}

#[test]
fn a_cubes_corner_is_the_mean_of_three_faces_from_every_side() {
    let directions = ["1.00001, 1, 1", "1, 1.00001, 1", "1, 1, 1.00001", "-1, -1, -1", "1, -1, -1"];
    let calls = directions.map(|direction| format!("texCUBE(t, float3({direction}))"));
    let pixels = read(&numbered_faces(1), Filter::Bilinear, Wrap::Clamp, "samplerCUBE t;", &calls);
    assert_close(&reds(&pixels), &[2.0, 2.0, 2.0, 3.0, 8.0 / 3.0], 1e-5);
}

#[test]
fn a_cube_array_picks_a_cube_and_blends_only_within_it() {
    let declaration = "TextureCubeArray t; float4 size() { float3 d; t.GetDimensions(d.x, d.y, d.z); return d.z; }";
    let calls = [
        "t.Sample(s, float4(0, -1, 0, -2))",
        "t.Sample(s, float4(0, -1, 0, 0.6))",
        "t.SampleLevel(s, float4(0, 0, -1, 7), 0)",
        "t.Sample(s, float4(1, 0, 1, 1))",
        "t.Gather(s, float4(0, 1, 0, 1))",
        "size()",
    ];
    let pixels = read(&numbered_faces(3), Filter::Bilinear, Wrap::Repeat, declaration, &calls);
    assert_eq!(reds(&pixels), [3.0, 9.0, 17.0, 8.0, 8.0, 3.0]);
}

#[test]
fn a_cubes_level_follows_how_far_the_direction_moves_on_its_face() {
    let levels = numbered_levels().levels.into_iter().map(|level| vec![level[0].clone(); 6]).collect();
    // A face is 16 texels wide, and spans 4 units at a distance of 2.
    let calls = [
        "texCUBEgrad(t, float3(0, 0, 2), float3(1, 0, 0), 0)",
        "texCUBEgrad(t, float3(1, 0, -2), float3(1, 0, -2), 0)",
        "texCUBEgrad(t, float3(1, -2, 0), 0, float3(0, 1, 0))",
        "texCUBE(t, float3(i.pos.xy - float2(3.5, 0.5), 2) * (2 + i.pos.x))",
    ];
    let cube = Texture { kind: TextureKind::Cube, is_array: false, levels };
    let pixels = read(&cube, Filter::Trilinear, Wrap::Repeat, "samplerCUBE t;", &calls);
    assert_close(&reds(&pixels), &[2.0, 0.0, 1.0, 2.0], 0.005);
}

#[test]
fn volumes_and_arrays_take_loads_offsets_and_gradients() {
    let layers = || [10.0, 20.0, 30.0, 40.0].map(|value| floats([2, 1], &[value, value + 1.0])).to_vec();
    let size = "float4 size() { float4 d; t.GetDimensions(1, d.x, d.y, d.z, d.w); return d.z; }";
    let calls = [
        "t.Load(int4(1, 0, 2, 0))",
        "t.Load(int4(0, 0, 1, 0), int3(1, 0, 2))",
        "t.Load(int4(0, 0, 2, 1))",
        "t.SampleLevel(s, float3(0.25, 0, 0.125), 0, int3(1, 0, -1))",
        "t.SampleGrad(s, 0.25, float3(0, 0, 0.5), 0)",
        "t.SampleLevel(s, 0.25, 1.5)",
        "size()",
    ];
    let volume = Texture::new(TextureKind::Volume, layers(), true);
    let pixels = read(&volume, Filter::Trilinear, Wrap::Repeat, &format!("Texture3D t; {size}"), &calls);
    assert_eq!(reds(&pixels), [31.0, 41.0, 0.0, 41.0, 15.5, 20.5, 2.0]);
    let calls = [
        "t.Load(int4(0, 0, 3, 0), int2(1, 0))",
        "t.Load(int4(0, 0, 4, 0))",
        "t.SampleLevel(s, float3(0.25, 0, 2), 0, int2(1, 0))",
        "t.SampleGrad(s, float3(0.25, 0, 1), float2(1, 0), 0)",
        "size()",
    ];
    let array = Texture::new(TextureKind::Flat, layers(), true);
    let pixels = read(&array, Filter::Trilinear, Wrap::Repeat, &format!("Texture2DArray t; {size}"), &calls);
    assert_eq!(reds(&pixels), [41.0, 0.0, 31.0, 20.5, 4.0]);
}

#[test]
fn a_comparison_filters_the_verdicts_and_not_the_depths() {
    let declaration = "Texture2D t; SamplerComparisonState depth;";
    // The weights at this place are 3/8 and 1/8 in each row.
    let calls = [-5.0, 0.1, 0.3, 0.5, 0.7, 2.0]
        .map(|depth| format!("t.SampleCmpLevelZero(depth, float2(0.375, 0.5), {depth:?})"));
    let images = [(floats([2, 2], &[0.0, 0.2, 0.4, 0.6]), 0.0), (bytes([2, 2], &[0, 51, 102, 153], false), 0.375)];
    // For bytes, the reference is first clamped to what they can hold.
    for (texture, below_zero) in images.map(|(image, below_zero)| (flat(image), below_zero)) {
        let passed = |filter| reds(&read(&texture, filter, Wrap::Clamp, declaration, &calls));
        assert_eq!(passed(Filter::Bilinear), [below_zero, 0.375, 0.5, 0.875, 1.0, 1.0]);
        assert_eq!(passed(Filter::Point), [0.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
        let gathered = read(&texture, Filter::Point, Wrap::Clamp, declaration, &["t.GatherCmp(depth, 0.5, 0.5)"]);
        assert_eq!(gathered, [[1.0, 0.0, 1.0, 1.0]]);
    }
    // Halfway between the faces that hold 0 and 4.
    let (declaration, call) = ("TextureCube t; SamplerComparisonState d;", "t.SampleCmp(d, float3(1, 0, 1), 2)");
    assert_eq!(reds(&read(&numbered_faces(1), Filter::Bilinear, Wrap::Clamp, declaration, &[call])), [0.5]);
}

#[test]
fn gather_takes_a_channel_and_offsets() {
    let data = (0..8u8).map(|index| [0.0, 10.0, 20.0, 30.0].map(|base| base + f32::from(index))).collect();
    let calls = [
        "t.GatherGreen(s, float2(0.25, 0.5))",
        "t.GatherAlpha(s, float2(0.25, 0.5), int2(3, 0))",
        "t.GatherBlue(s, float2(0.25, 0.5), int2(0, 0), int2(1, 0), int2(2, 1), int2(-1, 0))",
    ];
    let texture = flat(Image { size: [4, 2], pixels: Pixels::Floats(data) });
    // With four offsets, each gives the corner that its component stands for.
    let expected = [[14.0, 15.0, 11.0, 10.0], [37.0, 34.0, 30.0, 33.0], [24.0, 26.0, 27.0, 23.0]];
    assert_eq!(read(&texture, Filter::Point, Wrap::Repeat, "Texture2D t;", &calls), expected);
}

#[test]
fn the_level_of_detail_is_reported_clamped_and_unclamped() {
    let calls = ["/ 64", "/ 4", "* 4"].map(|scale| {
        let arguments = format!("(s, i.pos.xy {scale})");
        format!("float2(t.CalculateLevelOfDetail{arguments}, t.CalculateLevelOfDetailUnclamped{arguments}).xyxy")
    });
    let pixels = read(&numbered_levels(), Filter::Trilinear, Wrap::Repeat, "Texture2D t;", &calls);
    assert_eq!(pixels, [[0.0, -2.0, 0.0, -2.0], [2.0; 4], [4.0, 6.0, 4.0, 6.0]]);
}

#[test]
fn anisotropy_takes_the_level_of_the_shorter_side_as_far_as_it_may() {
    // Sides of 8 and 1 texels, but for the last, where both are 8.
    let calls = [
        "t.Sample(s, i.pos.xy * float2(8, 1) / 16)",
        "t.SampleGrad(s, 0, float2(0.0625, 0), float2(0, 0.5))",
        "t.CalculateLevelOfDetail(s, i.pos.xy * float2(1, 8) / 16)",
        "t.SampleBias(s, i.pos.xy * float2(8, 1) / 16, 0.5) - 0.5",
        "t.Sample(s, i.pos.xy / 2)",
    ];
    for (anisotropy, level) in [(2, 2.0), (4, 1.0), (16, 0.0)] {
        let pixels =
            read_with(&numbered_levels(), Sampler { anisotropy, ..Sampler::default() }, "Texture2D t;", &calls);
        assert_close(&reds(&pixels), &[level, level, level, level, 3.0], 1e-5);
    }
}

#[test]
fn anisotropy_averages_along_the_longer_side_only() {
    // One bright column, 2, in a texture of 8x8.
    let column: Vec<_> = (0..64).map(|index| if index % 8 == 2 { 255 } else { 0 }).collect();
    let texture = Texture::new(TextureKind::Flat, vec![bytes([8, 8], &column, false)], true);
    let calls = [
        "tex2Dgrad(t, 2.5 / 8, float2(1, 0) / 8, float2(0, 4) / 8)",
        "tex2Dgrad(t, 2.0 / 8, float2(4, 0) / 8, float2(0, 1) / 8)",
        "tex2Dgrad(t, 5.0 / 8, float2(4, 0) / 8, float2(0, 1) / 8)",
        "tex2Dgrad(t, 2.5 / 8, float2(0.5, 0) / 8, 0)",
        "tex2Dgrad(t, 2.5 / 8, 0, 0)",
    ];
    let pixels = read_with(&texture, Sampler { anisotropy: 16, ..Sampler::default() }, "sampler2D t;", &calls);
    assert_eq!(reds(&pixels), [1.0, 0.25, 0.0, 1.0, 1.0]);
}

#[test]
fn textures_that_are_read_at_one_place_give_what_each_gives_alone() {
    rig::on_every_device([20, 12], |rig| {
        let texture = |side: u32, seed: u32| {
            let values: Vec<_> = (0..side * side).map(|index| (index * index * seed % 251) as u8).collect();
            Texture::new(TextureKind::Flat, vec![bytes([side; 2], &values, false)], true)
        };
        let trilinear = Sampler { filter: Filter::Trilinear, ..Sampler::default() };
        // The second can follow the first one's addresses. The third differs in size, and the fourth in wrapping.
        let kinds =
            [(32, trilinear), (32, trilinear), (16, trilinear), (16, Sampler { wrap: [Wrap::Clamp; 3], ..trilinear })];
        let maps = [0, 1, 2, 3].map(|index| {
            let (side, sampler) = kinds[index];
            (rig.device.create_texture(&texture(side, 3 + index as u32)), sampler)
        });
        let alone = maps.map(|map| reds(&rig.sample(map, "Texture2D", "map.Sample(plain, i.data.xy * 1.3)")));
        let reads = ["a", "b", "c", "d"].map(|name| format!("tex2D({name}, i.data.xy * 1.3).r"));
        let source = rig::shading("sampler2D a, b, c, d;", &format!("return float4({});", reads.join(", ")));
        let mut draw = rig.draw_reading(&source, &cover(0.5), Some(maps[0]));
        (draw.textures, draw.samplers) = maps.into_iter().unzip();
        for (index, pixel) in rig.picture(vec![draw]).into_iter().enumerate() {
            assert_eq!(pixel, alone.each_ref().map(|own| own[index]));
        }
    });
}
