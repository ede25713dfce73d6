//! How well a GPU is kept busy by an animation of a thousand objects with shadows. `docs/gpu.md` has the method.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shadelab::{Backend, Diagnostics, GpuOptions, MemoryFiles, Options, Session};

const WARM_UP: u32 = 30;
const FRAMES: u32 = 300;

/// A Standard surface that sways, so that no two frames have the same shadows.
const SHADER: &str = r#"Shader "Sway" {
    Properties { _Color ("Colour", Color) = (1, 1, 1, 1) }
    SubShader {
        CGPROGRAM
        #pragma surface surf Standard vertex:sway addshadow
        float4 _Color;
        struct Input { float3 worldPos; };
        void sway(inout appdata_full v) { v.vertex.x += 0.2 * (v.vertex.y + 0.5) * sin(_Time.z + unity_ObjectToWorld._m03); }
        void surf(Input i, inout SurfaceOutputStandard o) { o.Albedo = _Color; o.Smoothness = 0.6; }
        ENDCG
    }
}"#;

fn scene() -> String {
    let object = |index: usize| {
        let (mesh, position) = (
            ["sphere", "cube", "capsule", "cylinder"][index % 4],
            [(index % 40) as f32 - 19.5, 0.5, (index / 40) as f32],
        );
        let color = [7, 11, 13].map(|period| (index % period) as f32 / period as f32);
        format!(
            "[[object]]\nmesh = '{mesh}'\nposition = {position:?}\nscale = [0.6, 0.6, 0.6]\nshader = 'sway.shader'\nproperties._Color = {color:?}\n"
        )
    };
    let stage = "size = [1920, 1080]\n[camera]\nposition = [0, 14, -16]\nlook_at = [0, 0, 8]\n[[light]]
        [[object]]\nmesh = 'plane'\nscale = [10, 1, 10]\n";
    stage.to_owned() + &(0..1000).map(object).collect::<String>()
}

fn main() {
    let files = MemoryFiles::default().with("scene.toml", scene()).with("sway.shader", SHADER);
    let backend = Backend::Gpu(GpuOptions { timestamps: true, ..GpuOptions::default() });
    let session = match Session::new(Arc::new(files), Options { backend, ..Options::default() }) {
        Ok(session) => session,
        Err(error) => return println!("{error}"),
    };
    let (gpu, diagnostics) = (session.gpu().expect("it was asked for"), &mut Diagnostics::default());
    let scene = session.open("scene.toml".as_ref(), &Default::default(), diagnostics).expect("the scene is sound");
    let mut renderer = session.renderer(&scene, diagnostics).expect("the shader is sound");
    let mut animate = |frames: u32| {
        let (start, before) = (Instant::now(), [gpu.busy_time(), gpu.waiting_time()]);
        let time = |frame| frame as f32 / 60.0;
        for frame in 0..frames {
            renderer
                .draw_before(time(frame), (frame + 1 < frames).then(|| time(frame + 1)), diagnostics)
                .expect("it draws");
        }
        let (whole, waiting) = (start.elapsed(), gpu.waiting_time() - before[1]);
        [whole, gpu.busy_time() - before[0], whole - waiting].map(|all: Duration| (all / frames).as_secs_f64() * 1000.0)
    };
    // A software driver would take minutes.
    let is_slow = animate(2)[1] > 100.0;
    animate(if is_slow { 1 } else { WARM_UP });
    let [frame, busy, own] = animate(if is_slow { 5 } else { FRAMES });
    println!("{gpu}\n\n| frame, ms | GPU's timestamps, ms | ratio | ours, ms |\n|---|---|---|---|");
    println!("| {frame:.2} | {busy:.2} | {:.2} | {own:.2} |", frame / busy);
}
