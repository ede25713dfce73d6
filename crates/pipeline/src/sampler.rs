//! What a sampler's name says: whose state it has, or else the state itself, as in `my_point_clampU_repeatV_sampler`.

use shadelab_device::{Filter, Sampler, Wrap};
use shadelab_source::{Code, Diagnostic, Span};

// A word comes before any other that it contains.
const FILTERS: [(&str, Filter); 3] =
    [("trilinear", Filter::Trilinear), ("linear", Filter::Bilinear), ("point", Filter::Point)];
const WRAPS: [(&str, Wrap); 4] =
    [("mirroronce", Wrap::MirrorOnce), ("mirror", Wrap::Mirror), ("clamp", Wrap::Clamp), ("repeat", Wrap::Repeat)];

/// The textures whose state a sampler may have, best first. A `sampler2D` has its own, and a `SamplerState` is `sampler`
/// and a texture's name.
pub fn sampled_textures(name: &str) -> impl Iterator<Item = &str> {
    let rest = name.strip_prefix("sampler");
    std::iter::once(name).chain(rest).chain(rest.and_then(|rest| rest.strip_prefix('_')))
}

/// The error for one that names no texture and spells no state.
pub fn unmatched_sampler(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::InvalidDeclaration, span, format!("the sampler `{name}` matches no texture in use"))
        .hint("name it `sampler` and a texture's name, or after its state, such as `linear_clamp_sampler`")
}

/// A name must give a filter and a wrap mode.
pub fn inline_sampler(name: &str) -> Option<Sampler> {
    let name = name.to_ascii_lowercase();
    let filter = FILTERS.iter().find(|(word, _)| name.contains(word))?.1;
    // Each wrap mode, with its axis if a letter after it names one.
    let wrap_at = |start: usize| {
        let (rest, wrap) = WRAPS.iter().find_map(|&(word, wrap)| Some((name[start..].strip_prefix(word)?, wrap)))?;
        Some((['u', 'v', 'w'].iter().position(|&letter| rest.starts_with(letter)), wrap))
    };
    let wraps: Vec<_> = name.char_indices().filter_map(|(start, _)| wrap_at(start)).collect();
    let wrap_of = |axis| wraps.iter().find(|(own, _)| *own == axis).map(|&(_, wrap)| wrap);
    let wrap = [0, 1, 2].map(|axis| wrap_of(Some(axis)).or(wrap_of(None)).unwrap_or_default());
    let anisotropy = [16, 8, 4, 2].into_iter().find(|taps| name.contains(&format!("aniso{taps}"))).unwrap_or_default();
    (!wraps.is_empty()).then_some(Sampler { filter, wrap, anisotropy, ..Sampler::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_spells_a_state() {
        use Wrap::*;
        let table = [
            ("sampler_LinearClamp", Filter::Bilinear, [Clamp; 3], 0),
            ("my_point_repeat_clampV_sampler", Filter::Point, [Repeat, Clamp, Repeat], 0),
            ("Smp_ClampU_MirrorOnceV_Mirror_Linear", Filter::Bilinear, [Clamp, MirrorOnce, Mirror], 0),
            ("sampler_trilinear_repeat_aniso16", Filter::Trilinear, [Repeat; 3], 16),
        ];
        for (name, filter, wrap, anisotropy) in table {
            assert_eq!(
                inline_sampler(name),
                Some(Sampler { filter, wrap, anisotropy, ..Sampler::default() }),
                "{name}"
            );
        }
        assert_eq!(["sampler_linear", "sampler_clamp"].map(inline_sampler), [None, None]);
    }
}
