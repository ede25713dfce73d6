//! An include is seen from a shader that uses it, its host.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use shadelab_compiler::{LIBRARY_FOLDER, is_shader};
use shadelab_hlsl::lex;
use shadelab_source::{FileSystem, Span, extension, is_shader_source};

use crate::snapshot::Snapshot;
use crate::workspace::State;

/// Added to an include's name, this names the shader that stands in for a host where there is none.
const STAND_IN: &str = "shadelab-host";
/// How many shaders that name an include are compiled to see whether they do read it.
const MAX_TRIES: usize = 16;

/// Each source file, with the names of the files that it includes.
pub type Includes = FxHashMap<PathBuf, Vec<String>>;

#[derive(Default)]
pub struct Hosts {
    chosen: FxHashMap<PathBuf, PathBuf>,
    /// By the folder that was looked through.
    trees: FxHashMap<PathBuf, Includes>,
}

impl Hosts {
    /// Forgets the choices that an edit may have made wrong.
    pub fn edit(&mut self, path: &Path, old: &str, new: &str) {
        // No shader can be seen to read a file that has no token.
        let was_empty =
            || self.chosen.get(path).is_some_and(|host| is_stand_in(host)) && lex(old, Span::NONE).is_empty();
        if included_names(old).ne(included_names(new)) || was_empty() {
            self.chosen.clear();
        }
    }
}

pub fn is_stand_in(path: &Path) -> bool {
    extension(path) == STAND_IN
}

pub fn stand_in_text(path: &Path) -> Option<String> {
    let include = Path::new(path.file_stem().filter(|_| is_stand_in(path))?);
    let (language, before): (_, &[_]) = match &*extension(include) {
        "cginc" if path.starts_with(LIBRARY_FOLDER) => ("CG", &["UnityCG.cginc", "Lighting.cginc", "AutoLight.cginc"]),
        "cginc" | "cg" => ("CG", &["UnityCG.cginc"]),
        _ => ("HLSL", &[]),
    };
    let lines: String = before.iter().chain(&include.to_str()).map(|name| format!("#include \"{name}\"\n")).collect();
    Some(format!(
        "Shader \"\" {{ SubShader {{ Pass {{ {language}PROGRAM
        #pragma target 5.0
        #pragma vertex shadelab_vertex
        #pragma fragment shadelab_fragment
        {lines}
        float4 shadelab_vertex() : SV_POSITION {{ return 0; }}
        float4 shadelab_fragment() : SV_Target {{ return 0; }}
        END{language} }} }} }}"
    ))
}

/// Without their folders, in lower case. It errs on the side of too many: comments and every branch count.
pub fn included_names(text: &str) -> impl Iterator<Item = String> {
    let lines =
        text.match_indices("include").filter(|(at, _)| text[..*at].trim_end_matches([' ', '\t']).ends_with('#'));
    let paths = lines.filter_map(|(at, _)| text[at..].lines().next()?.split(['"', '<', '>']).nth(1));
    paths.filter_map(|path| path.rsplit(['/', '\\']).next()).map(str::to_lowercase)
}

/// The shaders that seem to include a file, even through others, those nearest to it first. A shader is its own.
pub fn users(includes: &Includes, file: &Path) -> Vec<PathBuf> {
    let (mut found, mut waiting) = (BTreeSet::from([file]), vec![file]);
    while let Some(next) = waiting.pop() {
        let name = next.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let users = includes.iter().filter(|(_, names)| names.contains(&name)).map(|(path, _)| path.as_path());
        waiting.extend(users.filter(|user| found.insert(user)));
    }
    let mut shaders: Vec<_> = found.into_iter().filter(|path| is_shader(path)).map(Path::to_owned).collect();
    shaders.sort_by_key(|shader| std::cmp::Reverse(shader.iter().zip(file).take_while(|(a, b)| a == b).count()));
    shaders
}

impl State {
    /// The shader that a file is compiled in: itself, an open one, or another in its project.
    pub fn host(&self, path: &Path) -> PathBuf {
        if is_shader(path) {
            return path.to_owned();
        }
        let known = self.hosts.borrow().chosen.get(path).cloned();
        known.unwrap_or_else(|| {
            let reads = |shader: &PathBuf| Snapshot::new(self, shader).is_some_and(|snapshot| snapshot.reads(path));
            let open = self.open.keys().filter(|open| is_shader(open)).cloned();
            let others = std::iter::once_with(|| users(&self.includes_around(path), path)).flatten();
            let others = others.filter(|shader| !self.open.contains_key(shader)).take(MAX_TRIES);
            let host = open.chain(others).find(reads).unwrap_or_else(|| path.with_added_extension(STAND_IN));
            self.hosts.borrow_mut().chosen.insert(path.to_owned(), host.clone());
            host
        })
    }

    /// Of the open files, and of the project that a file is in.
    pub fn includes_around(&self, path: &Path) -> Includes {
        let (compiler, buffers, mut all) = (self.compiler_for(path), self.buffers(), Includes::default());
        let roots = if path.starts_with(LIBRARY_FOLDER) { Vec::new() } else { compiler.projects.asset_roots(path) };
        for root in roots {
            let look_through = |root: &PathBuf| {
                let sources = compiler
                    .projects
                    .files_in(root)
                    .iter()
                    .filter(|path| is_shader_source(path) || extension(path) == "inc");
                let read =
                    |path: &PathBuf| Some((path.clone(), included_names(&buffers.read_text(path).ok()?).collect()));
                sources.filter_map(read).collect()
            };
            all.extend(self.hosts.borrow_mut().trees.entry(root).or_insert_with_key(look_through).clone());
        }
        all.extend(self.open.iter().map(|(path, text)| (path.clone(), included_names(text).collect())));
        all
    }
}
