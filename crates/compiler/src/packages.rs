//! Where Unity's packages are, and whether they meet `PackageRequirements`.

use std::path::{Path, PathBuf};

use serde_json::Value;
use shadelab_shaderlab::{PackageRequirement, Settings};
use shadelab_source::{folders_above, normalize};

use crate::{Compiler, Projects};

const UNITY_VERSION: &str = "2022.3.0";

#[derive(Clone, Debug)]
pub(crate) struct Package {
    pub name: String,
    pub folder: PathBuf,
    version: Option<String>,
}

impl Projects {
    /// Looks among those that are given, those that the project has installed, those that `from` is inside, and then
    /// anywhere in its trees and beside its own package.
    pub(crate) fn package(&self, name: &str, from: &Path) -> Option<Package> {
        let given = self.options.packages.iter().find(|(own, _)| own == name).map(|(_, folder)| Package {
            name: name.to_owned(),
            folder: folder.clone(),
            version: self.read_package(folder).and_then(|package| package.version),
        });
        let named = |packages: &[Package]| packages.iter().find(|package| package.name == name).cloned();
        let in_tree = |root: PathBuf| named(self.packages_in(&root));
        given
            .or_else(|| named(self.installed_packages(from)))
            .or_else(|| self.packages_around(from).find(|package| package.name == name))
            .or_else(|| self.trees(from).find_map(in_tree))
            .or_else(|| {
                let parent = normalize(&self.packages_around(from).next()?.folder.join(".."));
                named(&self.packages_under(&parent).collect::<Vec<_>>())
            })
    }

    fn packages_around(&self, file: &Path) -> impl Iterator<Item = Package> {
        folders_above(file).filter_map(|folder| self.read_package(&folder))
    }

    fn packages_under(&self, parent: &Path) -> impl Iterator<Item = Package> {
        self.listing(parent).iter().filter_map(move |name| self.read_package(&parent.join(name)))
    }

    fn packages_in(&self, root: &Path) -> &[Package] {
        self.known.in_tree.get(root, || {
            let manifests = self.files_in(root).iter().filter(|path| path.ends_with("package.json"));
            manifests.filter_map(|path| self.read_package(path.parent()?)).collect()
        })
    }

    /// The embedded ones, the `file:` dependencies and those in the cache, which is the order in which Unity prefers
    /// them.
    pub(crate) fn installed_packages(&self, from: &Path) -> &[Package] {
        let Some(root) = self.root(from) else { return &[] };
        self.known.installed.get(&root, || {
            let (embedded, cache) = (root.join("Packages"), root.join("Library/PackageCache"));
            let dependencies = self.dependencies(&embedded.join("manifest.json"));
            let local = dependencies.iter().filter_map(|(_, source)| source.strip_prefix("file:"));
            let local = local.filter_map(|folder| self.read_package(&normalize(&embedded.join(folder))));
            self.packages_under(&embedded).chain(local).chain(self.packages_under(&cache)).collect()
        })
    }

    /// Those of the packages that are given, and of those that the project has installed.
    pub(crate) fn package_folders(&self, from: &Path) -> impl Iterator<Item = PathBuf> {
        let given = self.options.packages.iter().map(|(_, folder)| folder.clone());
        given.chain(self.installed_packages(from).iter().map(|package| package.folder.clone()))
    }

    /// The names of the packages that a file's project or package has or asks for, whether or not they are here.
    pub fn package_names(&self, from: &Path) -> Vec<String> {
        let project = self
            .root(from)
            .into_iter()
            .flat_map(|root| ["manifest.json", "vpm-manifest.json"].map(|name| root.join("Packages").join(name)));
        let own = self.packages_around(from).map(|package| package.folder.join("package.json"));
        let asked = project.chain(own).flat_map(|manifest| self.dependencies(&manifest)).map(|(name, _)| name);
        let given = self.options.packages.iter().map(|(name, _)| name.clone());
        asked.chain(given).chain(self.installed_packages(from).iter().map(|package| package.name.clone())).collect()
    }

    fn dependencies(&self, manifest: &Path) -> Vec<(String, String)> {
        let manifest = self.read_json(manifest).unwrap_or_default();
        let entries = ["dependencies", "vpmDependencies"].into_iter().filter_map(|key| manifest[key].as_object());
        entries.flatten().map(|(name, source)| (name.clone(), source.as_str().unwrap_or_default().into())).collect()
    }

    fn read_package(&self, folder: &Path) -> Option<Package> {
        self.holds(folder, "package.json").then_some(())?;
        let manifest = self.read_json(&folder.join("package.json"))?;
        let text = |key| manifest[key].as_str().map(str::to_owned);
        Some(Package { name: text("name")?, folder: folder.to_owned(), version: text("version") })
    }

    fn read_json(&self, path: &Path) -> Option<Value> {
        serde_json::from_str(&self.files.read_text(path).ok()?).ok()
    }
}

impl Compiler {
    /// The first requirement that is not met. Unity leaves such a pass or SubShader out, as if it were not written.
    pub fn unmet_requirement<'a>(&self, settings: &'a Settings) -> Option<&'a PackageRequirement> {
        settings.packages.iter().find(|requirement| !self.meets(requirement))
    }

    fn meets(&self, requirement: &PackageRequirement) -> bool {
        let versions = requirement.versions.as_ref().map_or("", |text| text.value.trim());
        if requirement.name.value == "unity" {
            return is_within(UNITY_VERSION, versions);
        }
        let from = self.sources.file(requirement.name.span);
        let Some(package) = from.and_then(|file| self.projects.package(&requirement.name.value, &file.path)) else {
            return false;
        };
        match versions.strip_prefix("unity=") {
            Some(versions) => is_within(UNITY_VERSION, versions),
            None => package.version.is_none_or(|version| is_within(&version, versions)),
        }
    }
}

/// `1.2` is that version or a later one, `[1.2]` just that one, and `[1.2,2.0)` a range. `;` joins alternatives.
fn is_within(version: &str, ranges: &str) -> bool {
    let version = numbers(version);
    ranges.split(';').map(str::trim).any(|range| {
        let inside = range.trim_matches(['[', '(', ']', ')']);
        let (low, high) = inside.split_once(',').unwrap_or((inside, if inside == range { "" } else { inside }));
        let is_above = if range.starts_with('(') { version > numbers(low) } else { version >= numbers(low) };
        let is_below = if range.ends_with(')') { version < numbers(high) } else { version <= numbers(high) };
        is_above && (is_below || high.trim().is_empty())
    })
}

fn numbers(version: &str) -> [u32; 3] {
    let mut parts = version.trim().split(['.', '-']).map(|part| part.parse().unwrap_or(0));
    [(); 3].map(|()| parts.next().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::is_within;

    #[test]
    fn version_ranges() {
        for range in ["", "12.1", "10.0", "[12.1.0]", "[10,12.1]", "(12.0,13)", "[7.0,8.0];[12,13)"] {
            assert!(is_within("12.1.0", range), "{range}");
        }
        for range in ["12.2", "[12.0]", "[10,12.1)", "(12.1,13)", "[7.0,8.0];[13,14)"] {
            assert!(!is_within("12.1.0", range), "{range}");
        }
    }
}
