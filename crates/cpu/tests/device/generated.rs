//! The executors and the optimiser, held against each other and against a direct run of generated programs.
//!
//! The seed is fixed. `PROPTEST_CASES=20000` runs longer.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::generator::{Program, program};
use crate::*;

/// Not a whole number of blocks, and more than one batch of either executor.
const SIZE: [u32; 2] = [22, 9];

/// What no lane's neighbours affect.
const FUNCTIONS: &[&str] = &[
    "sin($)",
    "cos($)",
    "exp2($)",
    "log2($)",
    "pow($, 1.5)",
    "pow($, 3)",
    "atan2($, v1)",
    "acos($)",
    "fmod($, 1.7)",
    "frac($)",
    "rsqrt($)",
    "smoothstep(-1, 2, $)",
    "(float)((uint)$ / 3u)",
    "(float)max((uint)$, (uint)v0)",
    "(float)min((uint)$, 7u)",
    "(float)clamp((int)$, -2, 5)",
    "f16tof32(f32tof16($))",
    "(float)firstbithigh((int)$)",
    "tex2Dlod(t, float4($, v1 * 0.3, 0, v0)).g",
];

const DERIVATIVES: &[&str] =
    &["ddx($)", "ddy($)", "ddx_fine($)", "ddy_fine($)", "tex2D(t, float2($, v1) * 0.1).r", "sin($)"];

fn setup(program: &Program, uniforms: [f32; 4]) -> Setup {
    let data = (0..64u8).map(|index| [index * 4, index.wrapping_mul(37), 0, 255]).collect();
    let image = Image { size: [8, 8], pixels: Pixels::Bytes { srgb: false, data } };
    Setup {
        uniform: uniforms.to_vec(),
        texture: Some(Texture::new(TextureKind::Flat, vec![image], true)),
        sampler: Sampler { filter: Filter::Trilinear, ..Sampler::default() },
        ..Setup::new(SIZE, &program.declarations(), Program::ENTRY)
    }
}

fn unoptimized(setup: &Setup) -> Vec<[f32; 4]> {
    setup.draw_with(CpuOptions { executor: Executor::Jit, optimize: false }).unwrap()
}

fn uniforms() -> impl Strategy<Value = [f32; 4]> {
    prop::array::uniform4((-8..8i8).prop_map(|halves| f32::from(halves) / 2.0))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_build_computes_what_a_direct_run_does(program in program(&[""]), uniforms in uniforms()) {
        let centres = (0..SIZE[0] * SIZE[1]).map(|index| [(index % SIZE[0]) as f32 + 0.5, (index / SIZE[0]) as f32 + 0.5]);
        let expected: Vec<_> = centres.map(|centre| program.run(centre, uniforms).unwrap_or_default()).collect();
        let setup = setup(&program, uniforms);
        assert_same_bits(&setup.draw(), &expected, &setup.source);
        assert_same_bits(&unoptimized(&setup), &expected, &setup.source);
    }

    #[test]
    fn the_optimiser_changes_no_bit(program in program(FUNCTIONS), uniforms in uniforms()) {
        let setup = setup(&program, uniforms);
        assert_same_bits(&setup.draw(), &unoptimized(&setup), &setup.source);
    }

    /// The executors' batches differ in size, so they skip different stretches. Drawing holds them against each other.
    #[test]
    fn derivatives_do_not_depend_on_what_is_skipped(program in program(DERIVATIVES), uniforms in uniforms()) {
        setup(&program, uniforms).draw();
    }
}
