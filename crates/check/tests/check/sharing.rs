//! What one variant has shown to be sound is not checked again. None of that may show.

use std::sync::Arc;

use shadelab_compiler::{CompilerOptions, StageKind, Translator};
use shadelab_ir::Stage;
use shadelab_source::{Code, Diagnostics, Span, sym};

use crate::{compiler, expect, shader};

/// The fragment stage without the keyword `B` and then with it, and what the second has to say. A translator that leaves
/// nothing out must say the same.
#[track_caller]
fn after_another_variant(declarations: &str, body: &str) -> (Option<Stage>, Vec<Code>) {
    let text = shader(&format!("#pragma multi_compile _ B\n{declarations}"), body);
    let compiler = compiler(&[("a.shader", &text)], CompilerOptions::default());
    let shader = Arc::new(compiler.load("a.shader".as_ref(), Span::NONE, &mut Diagnostics::default()).unwrap());
    let program =
        compiler.select(&shader, None, &mut Diagnostics::default()).unwrap().passes.remove(0).program.unwrap();
    let compile = |keywords: &[_], mut translator: Translator| {
        let mut found = Diagnostics::default();
        let stage = translator.compile(&program.variant(keywords, &[], false), StageKind::Fragment, &mut found);
        (stage, found.into_iter().collect::<Vec<_>>())
    };
    let focused = || Translator::focused(&compiler, &program, program.stages(), &|_| false);
    assert!(compile(&[], focused()).0.is_some(), "the first variant is sound");
    let (stage, found) = compile(&[sym!("B")], focused());
    assert_eq!(found, compile(&[sym!("B")], Translator::new(&compiler, &program)).1);
    (stage, found.iter().map(|diagnostic| diagnostic.code).collect())
}

fn either(first: &str, second: &str, rest: &str) -> String {
    format!("#ifndef B\n{first}\n#else\n{second}\n#endif\n{rest}")
}

#[test]
fn only_what_is_used_or_new_is_checked_again() {
    let rest = "float unused() { return 1; } float helper() { return 2; } float used() { return helper(); }";
    let (stage, _) = after_another_variant(&either("", "float fresh() { return 3; }", rest), "used();");
    let module = stage.unwrap().module;
    let names: Vec<_> = module.functions.iter().map(|(_, function)| function.name.as_str()).collect();
    assert!(["fresh", "helper", "used", "frag"].iter().all(|name| names.contains(name)), "{names:?}");
    assert!(!names.contains(&"unused"), "{names:?}");
}

#[test]
fn an_unused_function_is_checked_again_when_its_surroundings_change() {
    use Code::*;
    for (first, second, unused, code) in [
        ("float x;", "", "float f() { return x; }", UndeclaredIdentifier),
        ("float2 x;", "float x;", "float f() { return x.y; }", InvalidSwizzle),
        ("float x;", "float2 x;", "float f() { return x; }", ImplicitTruncation),
        ("cbuffer C { float x; }", "cbuffer C { float y; }", "float f() { return x; }", UndeclaredIdentifier),
        (
            "struct A { int a; };",
            "struct A { int b; };",
            "struct C { A c; }; C g; int f() { return g.c.a; }",
            UnknownMember,
        ),
        ("typedef float2 T;", "typedef float T;", "T g() { return 0; } float f() { return g().y; }", InvalidSwizzle),
        ("static const int n = 1;", "static const int n = 0;", "void f() { float a[n]; }", InvalidDeclaration),
        ("void g(int a) {}", "void g(int a, int b) {}", "void f() { g(1); }", NoMatchingCall),
        ("", "void f() {}", "void f() {}", Redefinition),
        ("", "float x;", "float x;", Redefinition),
        ("namespace n { int a; }", "namespace n { int b; }", "int f() { return n::a; }", UndeclaredIdentifier),
        ("cbuffer C { float half; }", "", "float f() { return half * 2; }", Syntax),
        ("#define ONE 1", "#define ONE one", "float f() { return ONE; }", UndeclaredIdentifier),
    ] {
        assert_eq!(after_another_variant(&either(first, second, unused), "").1, [code], "{second} {unused}");
    }
}

#[test]
fn an_unused_function_has_its_warning_in_every_variant() {
    let (_, codes) = after_another_variant("float f(float2 a) { return a; }", "");
    assert_eq!(codes, [Code::ImplicitTruncation]);
}

#[test]
fn a_function_is_found_through_its_prototype() {
    let (stage, _) = after_another_variant("float g(); float f() { return g(); } float g() { return 1; }", "f();");
    assert!(stage.unwrap().module.entry_point(sym!("g")).is_some());
}

#[test]
fn an_error_suggests_a_name_that_is_not_used() {
    let (_, codes) = after_another_variant("float brightness;", "#ifdef B\nbrightnes;\n#endif");
    assert_eq!(codes, [Code::UndeclaredIdentifier]);
}

#[test]
fn a_property_is_held_against_a_uniform_that_only_an_unused_function_reads() {
    let code = |mark| format!("float2 _Amount; {mark}\nfloat2 unused() {{ return _Amount; }}");
    let with = |kind: &str, mark| {
        shader(&code(mark), "").replacen("SubShader", &format!("Properties {{ _Amount (\"\", {kind} }} SubShader"), 1)
    };
    let (fitting, wrong) = (with("Vector) = (0, 0, 0, 0)", ""), with("Float) = 0", "//~ property-type"));
    expect(&wrong);
    let compiler = compiler(&[("a.shader", &fitting), ("b.shader", &wrong)], CompilerOptions::default());
    let findings = |path: &str| shadelab_check::check(&compiler, path.as_ref(), &Default::default()).findings.len();
    assert_eq!([findings("a.shader"), findings("b.shader")], [0, 1]);
}
