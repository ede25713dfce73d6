//! For a terminal.

use shadelab_source::{Span, Style, printable};

use super::{Distinct, Report, amount, circumstances, counted};
use crate::Share;

/// How many of the passes' shaders a summary names.
const NAMED: usize = 5;

impl Report<'_> {
    pub(super) fn human(&self, style: Style) -> String {
        let mut text = String::new();
        for Distinct { finding, shaders } in self.distinct() {
            let mut diagnostic = finding.diagnostic.clone();
            let place = self.locate(shaders[0], finding);
            let shader = (place.path != shaders[0].path || shaders.len() > 1).then(|| {
                let noun = if shaders.iter().any(|each| each.is_material()) { "other file" } else { "other shader" };
                let others = (shaders.len() > 1).then(|| format!(" and {}", counted(shaders.len() - 1, noun)));
                format!("in {}{}", printable(shaders[0].path.display()), others.unwrap_or_default())
            });
            let notes = circumstances(finding).into_iter().chain(shader).map(|note| (Span::NONE, note));
            diagnostic.notes.splice(..0, notes);
            text.extend([&diagnostic.render(self.sources, style), "\n\n"]);
        }
        text + &self.summary()
    }

    pub(super) fn summary(&self) -> String {
        let coverage = self.coverage();
        let distinct = self.distinct();
        let errors = distinct.iter().filter(|each| each.finding.diagnostic.is_error()).count();
        let ([shaders, failed], [materials, materials_failed]) = (self.shaders(), self.materials());
        let mut lines = vec![format!(
            "checked {}{}: {} failed, {}, {}",
            counted(shaders, "shader"),
            if materials > 0 { format!(" and {}", counted(materials, "material")) } else { String::new() },
            failed + materials_failed,
            counted(errors, "error"),
            counted(distinct.len() - errors, "warning"),
        )];
        let (variants, passes) = (counted(coverage.variants, "variant"), counted(coverage.passes, "pass"));
        let sampled = coverage.passes - coverage.passes_exhausted;
        lines.push(match sampled {
            0 => format!("compiled {variants} of {passes}, which is all there are"),
            _ => format!("compiled {variants} of {passes}, out of {}", amount(coverage.possible_variants)),
        });
        if coverage.pairs.total > 0 {
            let share = |share: Share, what| format!("{} of {}", share.covered, counted(share.total, what));
            let (branches, pairs) = (share(coverage.branches, "#if branch"), share(coverage.pairs, "keyword pair"));
            lines.push(format!("sampled {}, covering {branches} and {pairs}", counted(sampled, "pass")));
        }
        if coverage.passes_over_budget > 0 {
            let over = self.files.iter().filter(|checked| checked.coverage.passes_over_budget > 0);
            let mut names: Vec<_> = over.map(|checked| printable(checked.path.display())).collect();
            if names.len() > NAMED {
                let others = counted(names.drain(NAMED..).count(), "other shader");
                names.push(others);
            }
            lines.push(format!(
                "the budget ran out in {}, of {}",
                counted(coverage.passes_over_budget, "pass"),
                names.join(", ")
            ));
        }
        if coverage.passes_left_out > 0 {
            let passes = counted(coverage.passes_left_out, "pass");
            lines.push(format!(
                "left out {passes}: in GLSL, for other platforms or rays, in need of packages, or after a limit"
            ));
        }
        lines.join("\n") + "\n"
    }
}
