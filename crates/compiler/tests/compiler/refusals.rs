//! What FXC refuses, each beside the nearest thing that it accepts.

use crate::fixture::check;

/// Checks statements in a fragment function that has `uv`.
#[track_caller]
pub fn check_body(declarations: &str, body: &str) {
    check(&format!("{declarations}\nfloat4 frag(float2 uv : TEXCOORD0) : SV_Target {{\n{body}\nreturn 0;\n}}"));
}

#[test]
fn each_syntax_error_is_reported_once() {
    check_body(
        "struct A { float a; } //~ syntax expected `;`\nfloat b;",
        "float a = 1 //~ syntax expected `;`
        a++;
        for (int i = 0; i < ; i++) { a++; } //~ syntax expected a value
        float line; //~ syntax reserved word
        a = 1； //~ syntax full-width
        ;
        a = 1.2q; //~ syntax not a number",
    );
    check("float4 frag() : SV_Target { //~ syntax never closed\nif (true) {}");
}

#[test]
fn unknown_names_get_hints() {
    check_body(
        "float4 _Tint; struct A { float depth; };",
        "uv = _Tnit; //~ undeclared-identifier did you mean `_Tint`
        uv = fract(uv); //~ undeclared-identifier HLSL has `frac`
        uv = ((A)0).dept; //~ unknown-member did you mean `depth`
        uv = uv.xg; //~ invalid-swizzle
        vec2 once = uv; //~ unknown-type HLSL has `float2`
        uv = once + once.x;",
    );
}

#[test]
fn types_must_fit() {
    check_body(
        "struct A { float a; }; sampler2D map;",
        "float3 a = uv; //~ type-mismatch cannot convert `float2` to `float3`
        a = float3(1); //~ type-mismatch (float3)value
        A b = 0; //~ type-mismatch (A)0
        if (uv > 0) {} //~ type-mismatch all()
        uv = uv & 1; //~ type-mismatch
        a = uv ? a : 0; //~ type-mismatch
        tex2Dlod(map, uv); //~ type-mismatch
        texCUBE(map, a); //~ no-matching-call
        lerp(uv, uv); //~ no-matching-call 3 numeric arguments",
    );
}

#[test]
fn a_call_needs_one_best_overload() {
    check_body(
        "void f(float2 a) {} void f(float3 a) {} void set(out float a) { a = 0; }",
        "f(uv);
        f(1); //~ no-matching-call equally well
        f(uv, uv); //~ no-matching-call this one takes (float2)
        set(uv); //~ no-matching-call",
    );
}

#[test]
fn only_variables_can_be_written() {
    check_body(
        "void set(out float a) { a = 0; }",
        "const float a = 1;
        a++; //~ not-assignable `const`
        uv.xx = 1; //~ not-assignable twice
        set(uv.x + 1); //~ not-assignable",
    );
}

#[test]
fn declarations_must_make_sense() {
    check_body(
        "static const int FIXED = 2; const int UNIFORM = 2;
        float a[FIXED * 2];
        float b[UNIFORM]; //~ not-constant
        float c[0]; //~ invalid-declaration
        void f(const int size = 2) { float d[size]; } //~ not-constant
        void g(out float e = 1) {} //~ invalid-declaration
        void g(out float e) {} //~ redefinition",
        "const float h; //~ invalid-declaration needs a value
        uniform float i; //~ invalid-declaration
        float uv; //~ redefinition",
    );
}

#[test]
fn jumps_must_have_somewhere_to_go() {
    check_body(
        "",
        "switch ((int)uv.x) {
            case 0: uv = 1; //~ invalid-control-flow must end with
            case 1: break;
        }
        switch (1) { case 1: break; case 2 - 1: break; } //~ invalid-control-flow already
        break; //~ invalid-control-flow
        return; //~ invalid-control-flow",
    );
}

#[test]
fn a_used_function_must_return_on_every_path() {
    for body in ["if (x) return 1;", "if (x) return 1; else discard;", "while (true) { if (x) break; return 1; }"] {
        check_body(&format!("float f(int x) {{ {body} }}"), "");
        check_body(&format!("float f(int x) {{ {body} }} //~ invalid-control-flow every path"), "f(uv.x);");
    }
    let complete = [
        "if (x) return 1; else return 2;",
        "if (2 > 1) return 1;",
        "for (;;) if (x++ > 3) return 1;",
        "switch (x) { case 0: return 1; default: return 2; }",
    ];
    for body in complete {
        check_body(&format!("float f(int x) {{ {body} }}"), "f(uv.x);");
    }
}

#[test]
fn some_faults_count_only_in_used_code() {
    let faults = [
        ("void f() { f(); }", "recursion"),
        ("void g(); void f() { g(); }", "missing-function"),
        ("float a[2]; void f() { a[2u]; }", "index-out-of-bounds"),
    ];
    for (declarations, code) in faults {
        check_body(declarations, "if (false) f();");
        check_body(&format!("{declarations} //~ {code}"), "f();");
    }
}

#[test]
fn a_texture_must_be_known_when_compiling() {
    check_body("sampler2D a, b;", "return tex2D(uv.x > 0 ? a : b, uv); //~ not-constant");
}

#[test]
fn a_vertex_program_cannot_do_a_pixels_work() {
    let vertex = |body: &str| {
        let head = "#pragma vertex vert\nsampler2D map;\nfloat4 vert(float4 p : POSITION) : SV_POSITION";
        check_body(&format!("{head} {{\n{body}\n}}"), "");
    };
    vertex("return tex2Dlod(map, p);");
    vertex("float4 unused = tex2D(map, p.xy); return p;");
    vertex("return tex2D(map, p.xy); //~ wrong-stage tex2Dlod");
    vertex("return ddx(p); //~ wrong-stage");
    vertex("clip(p); return p; //~ wrong-stage discard");
}

#[test]
fn entry_points_need_fitting_semantics() {
    check("#pragma vertex vert //~ missing-function did you mean `Vert`\nvoid Vert() {}");
    check("float4 frag() { return 0; } //~ invalid-semantic no semantic");
    check("float4 frag() : TEXCOORD0 { return 0; } //~ invalid-semantic cannot output");
    check(
        "void frag(out float4 a : SV_Target,\nout float4 b : sv_target0) { a = b = 0; } //~ invalid-semantic two outputs",
    );
    check("#pragma vertex vert\nfloat3 vert() : SV_POSITION { return 0; } //~ invalid-semantic four components");
}

#[test]
fn an_integer_cannot_be_divided_by_a_known_zero() {
    check_body("", "int none = 0; return 3 / none; //~ division-by-zero");
    check_body("", "int none = 0; if (none > 0) return 3 % none; return 3.0 / none;");
    check_body("", "int some = 0; some += uv.x; return 3 / some;");
}

#[test]
fn a_switch_cannot_continue_its_loop() {
    let body = "for (int i = 0; i < 4; i++) switch ((int)uv.x) {
        case 0: continue; //~ invalid-control-flow in a `switch`
        default: break;
    }";
    check_body("", body);
}

#[test]
fn what_constants_switch_off_is_no_error() {
    check_body("float a[2];", "bool on = false; if (on) return a[2] + noise(uv);");
    check_body("", "return noise(uv); //~ no-matching-call does not implement");
    check_body("static Texture2D unset; SamplerState s;", "float4 unused = unset.Sample(s, uv);");
    check_body("static Texture2D unset; SamplerState s;", "return unset.Sample(s, uv); //~ not-constant");
}

#[test]
fn registers_and_offsets_must_fit() {
    check_body("cbuffer A : register(b1) { float2 a : packoffset(c0.z); float b : packoffset(c0); }", "return b;");
    check_body("cbuffer A { float3 a : packoffset(c0.z); } //~ invalid-register", "");
    check_body("cbuffer A { float a : packoffset(c0); float b; } //~ invalid-register only some", "");
    check_body("float a : packoffset(c0); //~ invalid-register", "");
    check_body("sampler2D a : register(first); //~ invalid-register", "");
    check_body("cbuffer A { float4 all[2] : packoffset(c0), last : packoffset(c1); }", "return all[0] + last;");
    let crossing = "cbuffer A { float4 a[2] : packoffset(c0), b[2] : packoffset(c1); }";
    check_body(crossing, "return a[1];");
    check_body(&format!("{crossing} //~ invalid-register taken"), "return a[0] + b[0];");
    let shared = "float4 a[2] : register(c1), b : register(c2);";
    check_body(shared, "");
    check_body(&format!("{shared} //~ invalid-register taken"), "return b;");
}

#[test]
fn modifiers_and_attributes_must_agree() {
    check_body("typedef row_major float2x2 M; column_major M a; //~ invalid-declaration both", "");
    check_body("row_major float2 a; //~ invalid-declaration only a matrix", "");
    check_body("float a, b = a * 2; //~ invalid-declaration `static`", "");
    check_body("void f(float a = 1, float b) {} //~ invalid-declaration needs one too", "");
    check_body("", "[branch] [flatten] if (uv.x > 0) return 1; //~ invalid-attribute");
}

#[test]
fn resources_take_only_their_own_operands() {
    check_body(
        "RWStructuredBuffer<uint> counts; StructuredBuffer<uint> fixedCounts; Texture2D map;",
        "uint old; InterlockedAdd(counts[0], 1, old);
        InterlockedAdd(fixedCounts[0], 1); //~ not-assignable
        InterlockedExchange(counts[0], 1); //~ no-matching-call
        map[uv.xyx]; //~ type-mismatch",
    );
    check_body("Texture2D map;", "return map.Load(0, int2(8, 0)); //~ invalid-value -8 to 7");
}
