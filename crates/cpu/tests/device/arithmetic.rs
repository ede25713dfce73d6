//! Intrinsics at run time, against the standard library's double precision and Direct3D's rules.

use shadelab_source::Code;

use crate::*;

#[test]
fn the_jit_is_used_where_there_is_avx2() {
    #[cfg(target_arch = "x86_64")]
    assert_eq!(CpuOptions::default().runs_machine_code(), fearless_simd::Level::new().as_avx2().is_some());
    assert!(!CpuOptions { executor: Executor::Interpreter, optimize: true }.runs_machine_code());
}

#[test]
fn functions_are_good_to_a_few_units_in_the_last_place() {
    type Case = (&'static str, [f32; 2], fn(f64) -> f64);
    let cases: [Case; 13] = [
        ("sin(x)", [-1000.0, 1000.0], f64::sin),
        ("cos(x)", [-1000.0, 1000.0], f64::cos),
        ("tan(x)", [-1.0, 1.0], f64::tan),
        ("exp2(x)", [-20.0, 20.0], f64::exp2),
        ("exp(x)", [-3.0, 3.0], f64::exp),
        ("log2(x)", [1e-4, 9.0], f64::log2),
        ("log10(x)", [0.5, 1e6], f64::log10),
        ("pow(x, 2.2)", [0.0, 2.0], |x| x.powf(2.2)),
        ("asin(x)", [-1.0, 1.0], f64::asin),
        ("acos(x)", [-1.0, 1.0], f64::acos),
        ("atan(x)", [-20.0, 20.0], f64::atan),
        ("atan2(x, -2)", [-9.0, 9.0], |x| x.atan2(-2.0)),
        ("tanh(x)", [-4.0, 4.0], f64::tanh),
    ];
    for (call, [low, high], exact) in cases {
        // FXC's own formula for these two is no better.
        let tolerance = if matches!(call, "asin(x)" | "acos(x)") { 7e-5 } else { 5e-7 };
        let body = format!("float x = lerp({low:?}, {high:?}, i.data.x); return float4(x, {call}, 0, 0);");
        for [x, got, ..] in Setup::new([1000, 1], "", &body).draw() {
            let expected = exact(x.into());
            assert!(
                (f64::from(got) - expected).abs() <= tolerance * expected.abs().max(1.0),
                "{call} at {x} is {got}, not {expected}"
            );
        }
    }
}

#[test]
fn special_values_follow_direct3d() {
    // They come from an input, so that nothing is folded.
    let value = |expression: &str| {
        let body = format!("float zero = i.data.z, nan = zero / zero, inf = 1 / zero; return {expression};");
        Setup::new([1, 1], "", &body).draw()[0]
    };
    assert_eq!(value("float4(saturate(nan), min(nan, 2), max(zero + 3, nan), clamp(nan, 4, 5))"), [0.0, 2.0, 3.0, 4.0]);
    assert_eq!(
        value("float4((int)nan, (int)inf, (int)-inf, (uint)(zero - 5))"),
        [0.0, i32::MAX as f32, i32::MIN as f32, 0.0]
    );
    assert_eq!(
        value("float4(log2(zero), log2(inf), exp2(-inf), exp2(inf))"),
        [f32::NEG_INFINITY, f32::INFINITY, 0.0, f32::INFINITY]
    );
    assert_eq!(value("float4(pow(zero, 0.5), pow(zero - 2, 2), exp2(zero), cos(zero))"), [0.0, 4.0, 1.0, 1.0]);
    assert_eq!(value("isnan(float4(pow(zero - 2, 0.5), log2(zero - 1), exp2(nan), sin(inf)))"), [1.0; 4]);
    assert_eq!(
        value(
            "float4(7u / (uint)zero == 0xffffffff, (uint)(zero + 4e9), 1 << (int)(zero + 33), frac(zero - 1e-20) < 1)"
        ),
        [1.0, 4e9, 2.0, 1.0]
    );
}

#[test]
fn derivatives_inside_a_branch_see_the_whole_quad() {
    let body =
        "float d = -1; if (i.pos.x < 3) { float v = i.pos.x * 5 + i.pos.y * 7; d = ddx(v) + 10 * ddy(v); } return d;";
    assert_eq!(reds(&Setup::new([4, 1], "", body).draw()), [75.0, 75.0, 75.0, -1.0]);
}

#[test]
fn a_loop_that_never_ends_is_stopped() {
    let setup = Setup::new([8, 2], "", "float x = i.pos.x; while (x > 0) x = sin(x) + 2; return x;");
    for executor in [Executor::Jit, Executor::Interpreter] {
        assert_eq!(setup.draw_with(CpuOptions { executor, optimize: true }).unwrap_err().code, Code::EndlessLoop);
    }
}

#[test]
fn a_discarded_pixel_leaves_its_loop() {
    let body = "for (int k = 0; true; k++) { if (i.pos.x > 1) discard; else if (k == 3) return k; } return 9;";
    assert_eq!(reds(&Setup::new([2, 1], "", body).draw()), [3.0, 0.0]);
}

#[test]
fn a_loop_indexes_a_uniform_array_by_its_counter_and_by_its_pixel() {
    let body = "float2 sums = 0;
        [loop] for (int k = -1; k < 6; k++) sums += float2(u[k], u[k + (int)i.pos.x]) * (k + 2);
        return sums.xyxy;";
    let setup = Setup { uniform: vec![1.0, 10.0, 100.0, 1000.0], ..Setup::new([2, 1], "float u[4];", body) };
    // Out of range an element is zero.
    assert_eq!(setup.draw(), [[5432.0; 4], [5432.0, 4321.0, 5432.0, 4321.0]]);
}
