//! Shaders found by name, the choice of a SubShader, `UsePass` and `Fallback`.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use shadelab_compiler::{Compiler, CompilerOptions};
use shadelab_source::{Diagnostics, FileSystem, MemoryFiles, Span};

fn compiler(files: &[(&str, String)]) -> Compiler {
    let files = files.iter().fold(MemoryFiles::default(), |all, (path, text)| all.with(path, text.as_str()));
    Compiler::new(Arc::new(files), CompilerOptions::default())
}

fn shader(name: &str, body: &str) -> String {
    format!("Shader \"{name}\" {{\n{body}\n}}")
}

fn pass(name: &str, pragma: &str) -> String {
    let program = "float4 vert() : SV_POSITION { return 0; } float4 frag() : SV_Target { return 0; }";
    format!(
        "Pass {{ Name \"{name}\" CGPROGRAM\n#pragma vertex vert\n#pragma fragment frag\n{pragma}\n{program}\nENDCG }}"
    )
}

fn subshader(parts: &[&str]) -> String {
    format!("SubShader {{ {} }}\n", parts.join(" "))
}

fn found_at(compiler: &Compiler, name: &str, from: &str) -> Option<String> {
    let shader = compiler.find_shader(name, Path::new(from))?;
    Some(compiler.sources.locate(shader.span)?.path.display().to_string())
}

/// The names of the passes that `a.shader` ends up with, or else the code and hint of each error.
fn selected(files: &[(&str, String)], max_lod: Option<i32>) -> String {
    let (compiler, mut diagnostics) = (compiler(files), Diagnostics::default());
    let shader = Arc::new(compiler.load(Path::new("a.shader"), Span::NONE, &mut diagnostics).unwrap());
    let words: Vec<_> = match compiler.select(&shader, max_lod, &mut diagnostics) {
        Some(selection) => selection.passes.into_iter().map(|each| each.pass.name.unwrap().value).collect(),
        None => {
            diagnostics.into_iter().flat_map(|error| [Some(error.code.name().into()), error.hint]).flatten().collect()
        }
    };
    words.join(" ")
}

#[test]
fn a_name_is_found_anywhere_in_the_project_and_the_nearest_wins() {
    let late = format!("/* Shader \"Decoy\" {} */ {}", "licence ".repeat(4000), shader("Late", ""));
    let compiler = compiler(&[
        ("P/Assets/A/x.shader", shader("Twice", "")),
        ("P/Assets/B/Deep/x.shader", shader("Twice", "")),
        ("P/Assets/Library/late.SHADER", late),
        ("P/Assets/.git/x.shader", shader("Skipped", "")),
        ("P/Assets/Samples~/x.shader", shader("Skipped", "")),
        ("P/Library/x.shader", shader("Skipped", "")),
        ("P/Library/PackageCache/com.a@1.0/x.shader", shader("Packaged", "")),
        ("P/Library/PackageCache/com.a@1.0/package.json", r#"{"name": "com.a"}"#.into()),
        ("P/Assets/old.shader", shader("Legacy Shaders/Old/Thing", "")),
        ("Other/x.shader", shader("Outside", "")),
    ]);
    let find = |name| found_at(&compiler, name, "P/Assets/B/a.shader");
    assert_eq!(find("Twice").unwrap(), "P/Assets/B/Deep/x.shader");
    assert_eq!(found_at(&compiler, "Twice", "P/Assets/A/C/a.shader").unwrap(), "P/Assets/A/x.shader");
    assert_eq!(find("Late").unwrap(), "P/Assets/Library/late.SHADER");
    assert_eq!(find("Old/Thing").unwrap(), "P/Assets/old.shader");
    assert_eq!(find("Packaged").unwrap(), "P/Library/PackageCache/com.a@1.0/x.shader");
    assert_eq!(["Decoy", "Skipped", "Outside"].map(find), [None, None, None]);
    assert!(found_at(&compiler, "Skipped", "P/Assets/Samples~/a.shader").is_some());
}

#[test]
fn an_authors_shader_hides_a_built_in_one() {
    let name = "Hidden/InternalErrorShader";
    let compiler = compiler(&[("mine/deep/x.shader", shader(name, ""))]);
    assert_eq!(found_at(&compiler, name, "mine/a.shader").unwrap(), "mine/deep/x.shader");
    assert!(found_at(&compiler, name, "theirs/a.shader").unwrap().starts_with("<built-in>"));
}

/// Every folder holds eight more.
#[derive(Default)]
struct EndlessTree {
    listings: AtomicUsize,
}

impl FileSystem for EndlessTree {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Ok(shader("A", &format!("{} Fallback \"B\"", subshader(&[&pass("Own", "")]))).into())
    }

    fn is_file(&self, _: &Path) -> bool {
        false
    }

    fn list(&self, _: &Path) -> Vec<String> {
        self.listings.fetch_add(1, Ordering::Relaxed);
        (0..8).map(|number| number.to_string()).collect()
    }
}

#[test]
fn a_tree_is_listed_only_when_needed_once_and_within_bounds() {
    let (tree, mut diagnostics) = (Arc::new(EndlessTree::default()), Diagnostics::default());
    let (compiler, path) = (Compiler::new(tree.clone(), CompilerOptions::default()), Path::new("/a.shader"));
    let shader = Arc::new(compiler.load(path, Span::NONE, &mut diagnostics).unwrap());
    assert!(compiler.select(&shader, None, &mut diagnostics).is_some());
    assert!(tree.listings.load(Ordering::Relaxed) < 20);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(compiler.find_shader("B", path).is_none()));
        }
    });
    // 10,000 entries, eight at a time, and the search for a project.
    assert!((1250..1500).contains(&tree.listings.load(Ordering::Relaxed)));
}

#[test]
fn the_first_subshader_that_runs_is_chosen_and_then_a_fallbacks() {
    let own = [
        subshader(&["Tags { \"RenderPipeline\" = \"UniversalPipeline\" }", &pass("Universal", "")]),
        subshader(&[&pass("Fine", ""), &pass("Console", "#pragma only_renderers ps4")]),
        subshader(&[&pass("Excluded", "#pragma exclude_renderers gles d3d11")]),
        subshader(&["Pass { GLSLPROGRAM void main() {} ENDGLSL }"]),
        subshader(&["LOD 300", &pass("High", "")]),
        subshader(&["LOD 200", &pass("Low", "")]),
    ];
    let files = [
        ("a.shader", shader("A", &format!("{} Fallback \"B\"", own.concat()))),
        ("b.shader", shader("B", "Fallback \"C\"")),
        ("c.shader", shader("C", &subshader(&["LOD 100", &pass("Last", "")]))),
    ];
    let chosen = [None, Some(300), Some(299), Some(100), Some(99)].map(|max_lod| selected(&files, max_lod));
    assert_eq!(chosen, ["High", "High", "Low", "Last", "no-subshader"]);
}

#[test]
fn use_pass_takes_every_pass_of_its_name_from_the_first_subshader_that_runs() {
    let lender = [
        subshader(&[&pass("LIT", "#pragma only_renderers ps4")]),
        subshader(&[&pass("Lit", ""), &pass("Other", ""), &pass("lit", ""), "UsePass \"C/EDGE\""]),
        subshader(&[&pass("LiT", "")]),
    ];
    let uses = ["UsePass \"B/b/LIT\" UsePass \"B/b/EDGE\" UsePass \"B/b/SHADOW\" UsePass \"A/OWN\"", &pass("Own", "")];
    let files = [
        ("a.shader", shader("A", &subshader(&uses))),
        ("b.shader", shader("B/b", &format!("{} Fallback \"C\"", lender.concat()))),
        ("c.shader", shader("C", &subshader(&[&pass("Edge", ""), &pass("Shadow", "")]))),
    ];
    assert_eq!(selected(&files, None), "Lit lit Edge Shadow Own Own");
}

#[test]
fn what_cannot_be_found_is_an_error_with_a_hint() {
    let lender = subshader(&[&pass("Outline", ""), "UsePass \"A/ROUND\""]) + "Fallback \"A\"";
    let refusal = |body: &str| {
        let broken = shader("Broken", "SubShader { Cul Off }");
        selected(&[("a.shader", shader("A", body)), ("b.shader", shader("Toon", &lender)), ("c.shader", broken)], None)
    };
    let using = |name: &str| refusal(&format!("SubShader {{ UsePass \"{name}\" }}"));
    assert_eq!(using("Tonn/OUTLINE"), "unknown-shader did you mean `Toon`?");
    assert_eq!(using("Toon/OUTLIN"), "unknown-shader did you mean `OUTLINE`?");
    assert!(using("OUTLINE").starts_with("unknown-shader write the shader's name"));
    assert!(using("Broken/X").starts_with("unknown-command"));
    assert!(using("Toon/ROUND").starts_with("shader-cycle"));
    assert!(refusal("Fallback \"A\"").starts_with("shader-cycle"));
    assert!(refusal("Fallback \"Tonn\"").starts_with("unknown-shader did you mean `Toon`?"));
}

#[test]
fn passes_that_double_at_every_step_are_refused() {
    let paths: Vec<_> =
        (0..40).map(|step| if step == 0 { "a.shader".into() } else { format!("{step}.shader") }).collect();
    let text = |step: usize| match step {
        39 => shader("S39", &subshader(&[&pass("P", "")])),
        _ => shader(&format!("S{step}"), &subshader(&[&format!("UsePass \"S{}/P\"", step + 1).repeat(2)])),
    };
    let files: Vec<_> = paths.iter().enumerate().map(|(step, path)| (path.as_str(), text(step))).collect();
    assert_eq!(selected(&files, None), "limit-exceeded");
}

#[test]
fn a_brief_look_under_a_folder_does_not_stand_for_the_search_of_its_repository() {
    let pictures: Vec<_> = (0..10_000).map(|number| format!("repo/{number}.png")).collect();
    let mut files: Vec<_> = pictures.iter().map(|path| (path.as_str(), String::new())).collect();
    files.extend([("repo/.git/HEAD", String::new()), ("repo/deep/b.shader", shader("B", ""))]);
    assert_eq!(found_at(&compiler(&files), "B", "repo/a.shader").as_deref(), Some("repo/deep/b.shader"));
}
