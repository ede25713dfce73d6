//! Each warning, beside the correct code that is most like it.

use crate::fixture::check;
use crate::refusals::check_body;

#[test]
fn a_variable_is_written_before_it_is_read() {
    check_body("", "float sum; sum += uv.x; //~ uninitialized-variable `sum`");
    check_body("", "float temporary; return temporary; //~ uninitialized-variable `temporary`");
    check_body("", "float2 a; a.x = 1; return a.y; //~ uninitialized-variable `a.y`");
    check_body("", "float a; if (uv.x > 0) a = 1; return a;");
    check_body("", "float last; for (int i = 0; i < 2; i++) { if (i > 0) uv += last; last = uv.x; }");
    check_body("", "float a[2], s, c; for (int i = 0; i < 2; i++) a[i] = i; sincos(a[1], s, c); return s + c;");
    check_body("void set(out float a) { a = 1; } void unused() { float a; a++; }", "float a; set(a); return a;");
}

#[test]
fn an_output_is_written_whole() {
    let vertex = |body: &str| {
        check(&format!(
            "#pragma vertex vert
            struct Out {{ float4 at : SV_POSITION; float3 uv : TEXCOORD0; }};
            Out vert() {{ Out o; o.at = 1; {body}\n}}
            float4 frag() : SV_Target {{ return 0; }}"
        ))
    };
    vertex("o.uv.xy = 0; o.uv[2] = 1; return o;");
    vertex("o.uv.xy = 0; return o; //~ incomplete-output `o.uv.z`");
    check_body("void set(out float2 a) { a.x = 1; } //~ incomplete-output `a.y`", "set(uv);");
}

#[test]
fn derivatives_need_a_loop_that_can_be_unrolled() {
    let march = |head: &str, read: &str| {
        check_body("sampler2D map; int steps;", &format!("float h = uv.x; int i = 0; {head} h += {read}\n;"))
    };
    march("while (h < 1)", "tex2D(map, h).r //~ gradient-in-loop tex2Dlod");
    march("while (h < 1)", "tex2Dlod(map, h).r");
    march("[unroll(8)] while (h < 1)", "tex2D(map, h).r");
    march("while (h < 1 && i++ < 8)", "tex2D(map, h).r");
    march("while (i++ < steps)", "tex2D(map, h).r");
}
