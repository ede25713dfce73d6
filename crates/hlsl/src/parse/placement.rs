//! What follows a colon in a declaration: semantics, `register` and `packoffset`.

use shadelab_source::{Code, Symbol, sym};

use super::Parser;
use crate::ast::{Name, Placement};
use crate::{Fallible, Mark, fail};

const STAGES: [&str; 6] = ["vs", "ps", "gs", "hs", "ds", "cs"];
const MODELS: [&str; 13] =
    ["", "_1_0", "_1_1", "_1_2", "_1_3", "_1_4", "_2_0", "_2_a", "_2_b", "_3_0", "_4_0", "_4_1", "_5_0"];

impl Parser<'_> {
    pub(super) fn annotations(&mut self) -> Fallible<(Option<Symbol>, Vec<Placement>)> {
        let (mut semantic, mut placements) = (None, Vec::new());
        while self.eat(Mark::Colon) {
            let name = self.name("a semantic")?.value;
            if name == sym!("register") || name == sym!("packoffset") {
                self.expect(Mark::OpenParen)?;
                placements.push(if name == sym!("register") { self.register()? } else { self.offset()? });
                self.expect(Mark::CloseParen)?;
            } else {
                semantic = Some(name);
            }
        }
        self.effect_annotations()?;
        Ok((semantic, placements))
    }

    /// Such as `ps` or `vs_4_0`.
    pub(super) fn profile(&mut self) -> Fallible<Symbol> {
        let Name { value, span } = self.name("a profile")?;
        match STAGES.iter().find_map(|stage| value.strip_prefix(stage)) {
            Some(model) if MODELS.contains(&model) || model.contains("_level_") => Ok(value),
            _ => fail(Code::Syntax, span, format!("`{value}` is no profile")),
        }
    }

    fn register(&mut self) -> Fallible<Placement> {
        let has_profile = self.ahead(1).is(Mark::Comma) && !self.ahead(2).text.starts_with("space");
        let profile = has_profile.then(|| self.profile()).transpose()?;
        self.eat(Mark::Comma);
        let mut placement = Placement { profile, ..placement(self.name("a register")?) };
        if self.eat(Mark::OpenBracket) {
            self.expression()?;
            self.expect(Mark::CloseBracket)?;
            placement.number = None;
        }
        if self.eat(Mark::Comma) {
            self.name("a register space")?;
        }
        Ok(placement)
    }

    fn offset(&mut self) -> Fallible<Placement> {
        let placement = placement(self.name("a register")?);
        let letter = if self.eat(Mark::Dot) { self.name("a component")?.value } else { sym!("x") };
        match "xyzwrgba".find(&*letter).filter(|_| letter.len() == 1) {
            Some(at) if placement.class == b'c' && !placement.is_malformed => {
                Ok(Placement { component: Some(at as u32 % 4), number: placement.number.or(Some(0)), ..placement })
            }
            _ => fail(Code::InvalidRegister, placement.span, "an offset is written like `c2` or `c2.y`"),
        }
    }
}

fn placement(name: Name) -> Placement {
    let (class, digits) = (name.value.as_bytes()[0].to_ascii_lowercase(), &name.value[1..]);
    let is_malformed = !digits.bytes().all(|byte| byte.is_ascii_digit());
    Placement { span: name.span, profile: None, class, number: digits.parse().ok(), is_malformed, component: None }
}
