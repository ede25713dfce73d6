// Each fragment function makes a pixel of one surface from another surface.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
}

@fragment
fn copy(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(source, vec2u(pixel.xy), 0);
}

@fragment
fn copy_depth(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(source, vec2u(pixel.xy), 0).r;
}

@fragment
fn first_sample(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(samples, vec2u(pixel.xy), 0);
}

@fragment
fn first_depth(@builtin(position) pixel: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(samples, vec2u(pixel.xy), 0).r;
}

override sample_count: i32 = 1;

@fragment
fn resolve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var sum = vec4f();
    for (var index = 0; index < sample_count; index++) {
        sum += textureLoad(samples, vec2u(pixel.xy), index);
    }
    return sum / f32(sample_count);
}

@fragment
fn halve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let low = 2 * vec2u(pixel.xy);
    let high = min(low + 1, textureDimensions(source) - 1);
    let sides = textureLoad(source, vec2u(low.x, high.y), 0) + textureLoad(source, vec2u(high.x, low.y), 0);
    return (textureLoad(source, low, 0) + textureLoad(source, high, 0) + sides) / 4;
}
