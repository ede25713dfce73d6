//! What FXC accepts, and what it means.

use crate::fixture::{Fixture, check, check_expression, check_value};

#[test]
fn literals() {
    check_expression("0x1F, 017, 2u, 1e-1h", &[31.0, 15.0, 2.0, 0.1]);
    check_expression("1.xx, .5f, true", &[1.0, 1.0, 0.5, 1.0]);
    check_expression(r"'A', ' ' - '0', '\n', '\''", &[65.0, -16.0, 10.0, 39.0]);
    check_expression("4294967295, 4294967295u > 0, 0xffffffff > 0", &[-1.0, 1.0, 1.0]);
}

#[test]
fn integers_round_towards_zero() {
    check_expression("-9 / 4, -9 % 4, (int)-2.7, -9 / 4.0", &[-2.0, -1.0, -2.0, -2.25]);
    check_expression("-8 >> 1, 1u << 33, 6 & 3 | 8, ~0", &[-4.0, 2.0, 10.0, -1.0]);
}

#[test]
fn a_longer_vector_is_cut_down_with_a_warning() {
    check_value("", "float2 a = float3(1, 2, 3) + 1; //~ implicit-truncation\nreturn a.xyyx;", &[2.0, 3.0, 3.0, 2.0]);
}

#[test]
fn matrices_go_row_by_row() {
    let body =
        "float2x3 m = { 1, 2, 3, 4, 5, 6 }; m._m00_m12 = m._23_11; return float4(m[0].x, m[1][2], ((float2x2)m)[1]);";
    check_value("", body, &[6.0, 1.0, 4.0, 5.0]);
}

#[test]
fn a_list_fills_nested_values_in_order() {
    let body = "Pair p[] = { 1, float3(2, 3, 4), { 5, 6 } }; return float4(p[0].b, p[1].a, ((struct Pair)7).a);";
    check_value("struct Pair { int a; float2 b; };", body, &[2.0, 3.0, 4.0, 7.0]);
}

#[test]
fn a_cast_that_picks_components_can_be_written_to() {
    let body = "float4 v = 1; (float3)v = 2; five((float2)v); (float)v = 9; return v;";
    check_value("void five(out float2 a) { a = 5; }", body, &[9.0, 5.0, 2.0, 1.0]);
}

#[test]
fn logic_does_not_short_circuit() {
    let body = "float n = 0; bool b = true || n++ > 0; float c = b ? 3 : n++; return float4(n, c, int2(0, 1) ? 4 : 5);";
    check_value("", body, &[2.0, 3.0, 5.0, 4.0]);
}

#[test]
fn a_loop_counter_outlives_its_loop_and_hides_a_namesake() {
    let body = "float2 i = 9; for (int i = 0; i < 2; i++) {} int a = i;
        for (int i = 0; i < 5; i++) {} return float4(a, i, 0, 0);";
    check_value("", body, &[2.0, 5.0]);
    check_value("", "int i = 9; { for (int i = 0; i < 2; i++) {} } return i;", &[9.0; 4]);
}

#[test]
fn unroll_with_a_count_stops_the_loop_there() {
    let body = "float4 n = 0;
        [unroll(3)] for (int i = 0; i < 8; i++) n.x++;
        [unroll(9)] while (n.y < 2) n.y++;
        [unroll(4)] do n.z++; while (true);
        for (int j = 0; j < 2; j++) [unroll(3)] for (;;) n.w++;
        return n;";
    check_value("", body, &[3.0, 2.0, 4.0, 6.0]);
}

#[test]
fn a_variable_may_be_named_in_its_own_first_value() {
    check_value(
        "static float c = 3;",
        "float a = a = 1, b = (b = 2) * b; float c = c + 1; return float4(a, b, c, 0);",
        &[1.0, 4.0, 4.0],
    );
}

#[test]
fn a_switch_shares_labels_and_breaks_only_itself() {
    let body = "float4 n = 0;
        for (int i = 0; i < 5; i++) {
            switch (i) { case 0: case 1 + 1: n.x++; break; default: for (int k = 0; k < 2; k++) { if (k) continue; n.y++; } break; case 4: if (true) break; }
            n.z++;
        }
        return n;";
    check_value("", body, &[2.0, 2.0, 5.0]);
}

#[test]
fn overloads_lose_as_little_as_they_can() {
    let declarations = "
        float kind(half a) { return 1; } float kind(float a) { return 2; } float kind(int a) { return 3; }
        float size(float a) { return 4; } float size(half3 a) { return 5; }";
    let fixture = Fixture::default();
    fixture.check_expression(declarations, "kind(1.0h * 2.0), kind(1.0), kind(1u)", &[1.0, 2.0, 3.0]);
    fixture.check_expression(declarations, "size(1), size(int3(1, 2, 3))", &[4.0, 5.0]);
}

#[test]
fn an_overload_of_an_intrinsic_wins_unless_it_would_lose_something() {
    let declarations = "float2 min(float2 a, float2 b) { return a + b; } float2 abs(float2 a) { return abs(a.x); }";
    let fixture = Fixture::default();
    fixture.check_expression(declarations, "min(1.0, 2.0), abs(float2(-4, 1))", &[3.0, 3.0, 4.0, 4.0]);
    fixture.check_expression(declarations, "min(float3(1, 5, 1), 2.0)", &[1.0, 2.0, 1.0]);
}

#[test]
fn arguments_are_copied_in_and_out() {
    let declarations = "void grow(inout float2 v, out int whole, float by = 1.5);
        void grow(inout float2 v, out int whole, float by) { v += by; whole = v.x; }";
    check_value(declarations, "float4 v = 1; grow(v.wx, v.y); return v;", &[2.5, 2.0, 1.0, 2.5]);
}

#[test]
fn methods_namespaces_and_statics() {
    let declarations = "
        namespace shapes { struct Box { float side; void grow() { side++; } float area() { return side * side; } }; }
        int next() { static int count = 10; return count++; }";
    check_value(
        declarations,
        "shapes::Box b = { 2 }; b.grow(); return float4(b.area(), next(), next(), 0);",
        &[9.0, 10.0, 11.0],
    );
}

#[test]
fn a_global_without_static_is_a_uniform_whatever_else_it_says() {
    let fixture = Fixture { uniforms: &[("given", &[4.0])], ..Fixture::default() };
    let declarations = "const float ignored = 3; float given = 1; static const float twice = given * 2;";
    fixture.check_value(declarations, "given++; return float4(ignored, given, twice, 0);", &[0.0, 5.0, 8.0]);
}

#[test]
fn an_index_out_of_range_reads_zero_and_writes_nothing() {
    let fixture = Fixture { uniforms: &[("at", &[1.0, 7.0])], ..Fixture::default() };
    let body = "float a[2] = { 3, 4 }; a[at.y] = 9; return float4(a[at.x], a[at.y], a[0], 0);";
    fixture.check_value("float2 at;", body, &[4.0, 0.0, 3.0]);
}

#[test]
fn textures_pass_through_structs_arrays_and_parameters() {
    check(
        "struct Layer { Texture2D map; SamplerState filter; };
        Texture2D maps[2]; SamplerState linear_clamp; sampler2D plain;
        float4 read(Layer layer, float2 uv) { return layer.map.Sample(layer.filter, uv) + layer.map.mips[1][uv]; }
        float4 frag(float2 uv : TEXCOORD0) : COLOR {
            float4 sample = tex2Dbias(plain, uv.xyxy);
            [loop] for (int i = 0; i < 2; i++) { Layer layer = { maps[i], linear_clamp }; sample += read(layer, uv); }
            return sample;
        }",
    );
}

#[test]
fn casts_of_matrices_and_arguments_can_be_written_to() {
    check_value("", "float3x3 m = 1; (float2x2)m = 5; return float4(m[1], m[2].x);", &[5.0, 5.0, 1.0, 1.0]);
    check_value("void set(out float a) { a = 2.5; }", "float a; set((int)a); return a;", &[2.0; 4]);
}

#[test]
fn a_derived_struct_has_its_bases_fields_and_methods() {
    let declarations = "struct Base { float a; void grow() { a++; } };
        struct Derived : Base { float b; float sum() { grow(); return a + b; } };
        float first(Base base) { return base.a; }";
    let body = "Derived d = { 1, 5 }; d.grow(); return float4(first(d), d.sum(), d.a, 0);";
    check_value(declarations, body, &[2.0, 8.0, 3.0]);
}

#[test]
fn some_words_are_free_to_be_names() {
    let body = "float2 half = 3; half.x = 1; uint char = 2; precise float precise = char;
        return half4(half, precise, (half)4);";
    check_value("", body, &[1.0, 3.0, 2.0, 4.0]);
}

#[test]
fn the_effect_framework_is_read_and_ignored() {
    let declarations = r#"texture picture < string name = "a \" b"; >;
        sampler2D map = sampler_state { Texture = <picture>; MinFilter = Linear; };
        float4 unused() : COLOR { return 0; }
        technique First { pass { ZEnable = false; PixelShader = compile ps_2_0 unused(); } }"#;
    check_value(declarations, "return 1;", &[1.0; 4]);
}

#[test]
fn msad4_skips_the_bytes_that_are_zero() {
    check_expression("msad4(0x0503, uint2(0x04030201, 0x08070605), uint4(0, 0, 0, 10))", &[5.0, 3.0, 1.0, 11.0]);
}
