use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::Ordering;

use shadelab_analysis::{Change, Depth, Problem, Watcher};
use shadelab_source::Severity;

use crate::{SHADER, fragment, shown, text, workspace};

/// A watcher, and what an editor would show.
struct Screen(Watcher, BTreeMap<PathBuf, Vec<Problem>>);

impl Screen {
    fn new(files: &[(&str, &str)]) -> Self {
        Self(Watcher::new(workspace(files)), BTreeMap::new())
    }

    fn after(&mut self, change: Change, depth: Depth) -> Vec<String> {
        self.0.apply(change);
        while self.0.due().is_some_and(|due| due <= depth) {
            self.1.extend(self.0.step());
        }
        self.problems().map(|problem| shown(&problem.place)).collect()
    }

    fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.1.values().flatten()
    }
}

#[test]
fn problems_come_and_go_with_the_text() {
    let mut screen = Screen::new(&[]);
    assert_eq!(screen.after(text(SHADER, &fragment("", "clip(i.vu);")), Depth::Quick), ["a.shader: clip(i.«vu»);"]);
    assert_eq!(screen.problems().next().unwrap().message, "`Out` has no field `vu`\nhelp: did you mean `uv`?");
    assert_eq!(screen.after(text(SHADER, &fragment("", "clip(i.uv);")), Depth::Quick), [""; 0]);
    assert_eq!(screen.after(text(SHADER, "Shader"), Depth::Quick).len(), 1);
    assert_eq!(screen.after(Change::Closed(SHADER.into()), Depth::Thorough), [""; 0]);
}

#[test]
fn a_quick_check_covers_the_edited_branch_and_what_was_wrong() {
    let shader = |a: &str, b: &str, rest: &str| {
        text(SHADER, &fragment("#pragma multi_compile _ A B", &format!("#if A\n{a}\n#elif B\n{b}\n#endif\n{rest}")))
    };
    let (mut screen, in_a, in_b) = (Screen::new(&[]), "a.shader: «a»;", "a.shader: «b»;");
    assert_eq!(screen.after(shader("a;", "", ""), Depth::Quick), [""; 0]);
    assert_eq!(screen.after(shader("a;", "b;", ""), Depth::Quick), [in_b]);
    assert_eq!(screen.after(Change::Disk(SHADER.into()), Depth::Thorough), [in_a, in_b]);
    assert_eq!(screen.after(shader("a;", "b;", "clip(1);"), Depth::Quick), [in_a, in_b]);
    assert!(screen.problems().next().unwrap().message.contains("in the variant with A"));
}

#[test]
fn an_include_is_checked_in_a_shader_that_uses_it() {
    let (host, include) = (fragment("#include \"lib.cginc\"", ""), "/project/lib.cginc");
    let mut screen = Screen::new(&[(SHADER, &host), (include, "")]);
    assert_eq!(screen.after(text(include, "float f(Out o) { return o.uv.x; }"), Depth::Thorough), [""; 0]);
    assert_eq!(
        screen.after(text(include, "float f(Out o) { return o.uv.z; }"), Depth::Quick),
        ["a.shader: #include «\"lib.cginc\"»", "lib.cginc: float f(Out o) { return o.uv.«z»; }"]
    );
    assert_eq!(screen.after(text(SHADER, &host), Depth::Quick).len(), 2);
    assert_eq!(screen.after(Change::Closed(include.into()), Depth::Quick), [""; 0]);
}

#[test]
fn an_include_of_one_variant_is_checked_after_edits_elsewhere() {
    let host = |body| fragment("#pragma shader_feature K\n#if K\n#include \"lib.cginc\"\n#endif", body);
    let (include, mut screen) = ("/project/lib.cginc", Screen::new(&[("/project/lib.cginc", "")]));
    for change in [text(SHADER, &host("")), text(include, "float a;"), text(SHADER, &host("clip(1);"))] {
        assert_eq!(screen.after(change, Depth::Quick), [""; 0]);
    }
    assert_eq!(screen.after(text(include, "float a = b;"), Depth::Quick).last().unwrap(), "lib.cginc: float a = «b»;");
}

#[test]
fn an_include_that_was_empty_finds_its_shader() {
    let (host, include) = (fragment("#include \"lib.cginc\"", ""), "/project/lib.cginc");
    let mut screen = Screen::new(&[(SHADER, &host), (include, "")]);
    assert_eq!(screen.after(text(include, "// Soon."), Depth::Quick), [""; 0]);
    assert_eq!(screen.after(text(include, "static Out o;"), Depth::Quick), [""; 0]);
}

#[test]
fn in_an_include_that_nothing_uses_an_unknown_name_is_only_a_warning() {
    let mut screen = Screen::new(&[]);
    let found = screen
        .after(text("/project/lib.cginc", "fixed f() { return _Time.q; }\nvoid g() { theirs; }"), Depth::Thorough);
    assert_eq!(found, ["lib.cginc: fixed f() { return _Time.«q»; }", "lib.cginc: void g() { «theirs»; }"]);
    assert_eq!(screen.problems().map(|own| own.severity).collect::<Vec<_>>(), [Severity::Error, Severity::Warning]);
}

#[test]
fn an_interrupted_check_reports_nothing_and_stays_due() {
    let mut watcher = Watcher::new(workspace(&[]));
    watcher.apply(text(SHADER, &fragment("", "")));
    watcher.interruption().store(true, Ordering::SeqCst);
    assert!((0..3).all(|_| watcher.step().is_empty()));
    assert_eq!(watcher.due(), Some(Depth::Quick));
    watcher.interruption().store(false, Ordering::SeqCst);
    assert_eq!(watcher.step().into_values().map(|problems| problems.len()).collect::<Vec<_>>(), [0]);
}
