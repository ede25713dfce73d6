//! A picture depends on its scene alone.

use std::collections::HashSet;
use std::num::NonZeroUsize;

use shadelab::{CpuOptions, Executor, Options};

use crate::fixture::*;

const MARBLE: &str = "
    float4 sum = 0;
    for (int octave = 1; octave < 3 + uv.x * 3; octave++)
        sum += tex2Dlod(_Tex, float4(uv * octave + sin(uv.yx * 9 + _Time.y), 0, uv.y)) / exp2(octave);
    clip(frac(uv.y * 7) - 0.1);
    if (sum.r > 0.45) sum.g = pow(sum.b, 1.7) + fwidth(uv.x) * 20;
    return float4(sum.rgb * tex2D(_Tex, uv * 11).a + tex2D(_Slanted, uv * 5).rgb / 4, 0.7);";

#[test]
fn every_executor_and_thread_count_gives_the_same_bits() {
    let noise: Vec<_> = (0..256u32).map(|index| index.wrapping_mul(0x9e37_79b9).to_le_bytes()).collect();
    let shader = format!(
        "Shader \"Marble\" {{ SubShader {{ Tags {{ \"Queue\" = \"Transparent\" }} {} }} }}",
        pass_with("Cull Off ZWrite Off Blend SrcAlpha OneMinusSrcAlpha", "sampler2D _Tex, _Slanted;", MARBLE)
    );
    // Several tiles and part of one, with a plane that the near plane cuts.
    let mut setup = Setup::new()
        .top("size = [203, 141]\ntime = 1.5\ncolor_space = 'linear'")
        .top("globals._Tex = { file = 'noise.png', filter = 'trilinear' }")
        .top("globals._Slanted = { file = 'noise.png', aniso = 8 }")
        .camera("position = [0.3, 0.6, -1.8]\nlook_at = [0, 0, 0]\nfov = 60")
        .png("noise.png", 16, &noise)
        .file("marble.shader", shader);
    for (mesh, x) in [("plane", 0.0), ("sphere", -0.5), ("cube", 0.4), ("capsule", 0.0)] {
        setup = setup.object(&format!("mesh = '{mesh}'\nposition = [{x}, 0, 0]\nshader = 'marble.shader'"));
    }
    let expected = setup.draw_with(Options::default()).unwrap();
    assert!(HashSet::<_>::from_iter(&expected).len() > 5000, "the picture is too plain to tell");
    for executor in [Executor::Jit, Executor::Interpreter, Executor::Baseline] {
        for threads in [1, 2, 5] {
            let cpu = CpuOptions { executor, ..CpuOptions::default() };
            let options = Options { cpu, threads: NonZeroUsize::new(threads), ..Options::default() };
            assert!(setup.draw_with(options).unwrap() == expected, "{executor:?} differs on {threads} threads");
        }
    }
}
