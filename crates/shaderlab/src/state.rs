//! Render state commands.

use shadelab_source::{Code, Diagnostic};

use crate::names::{BLEND_FACTOR, BLEND_OP, COMPARE, CULL, Names, STENCIL_OP, SWITCH};
use crate::scanner::{Parse, Scanner, Token};
use crate::{Command, Faces, Scalar, StencilKey};

/// Each command's word, and how to read what follows it.
pub const COMMANDS: Names<fn(&mut Scanner) -> Parse<Command>> = &[
    ("Cull", |s| s.option("a cull mode", CULL).map(Command::Cull)),
    ("ZTest", |s| s.option("a comparison", COMPARE).map(Command::ZTest)),
    ("ZWrite", |s| s.switch().map(Command::ZWrite)),
    ("ZClip", |s| s.switch().map(Command::ZClip)),
    ("Offset", |s| s.pair().map(|[factor, units]| Command::Offset { factor, units })),
    ("AlphaToMask", |s| s.switch().map(Command::AlphaToMask)),
    ("Conservative", |s| s.switch().map(Command::Conservative)),
    ("ColorMask", |s| s.color_mask()),
    ("Blend", |s| s.blend()),
    ("BlendOp", |s| s.blend_op()),
    ("Stencil", |s| s.stencil()),
    ("Lighting", |s| s.switch().map(Command::Lighting)),
    ("SeparateSpecular", |s| s.switch().map(Command::SeparateSpecular)),
    ("Color", |s| s.vector().map(Command::Color)),
    ("ColorMaterial", |s| s.color_material()),
    ("Material", |s| s.material()),
    ("AlphaTest", |s| s.alpha_test()),
    ("Fog", |s| s.fog()),
    ("SetTexture", |s| s.set_texture()),
    ("BindChannels", |s| s.bind_channels()),
];

const STENCIL_KEYS: Names<StencilKey> = &[
    ("Ref", StencilKey::Ref),
    ("ReadMask", StencilKey::ReadMask),
    ("WriteMask", StencilKey::WriteMask),
    ("Comp", StencilKey::Comp(Faces::Both)),
    ("Pass", StencilKey::Pass(Faces::Both)),
    ("Fail", StencilKey::Fail(Faces::Both)),
    ("ZFail", StencilKey::ZFail(Faces::Both)),
    ("CompFront", StencilKey::Comp(Faces::Front)),
    ("PassFront", StencilKey::Pass(Faces::Front)),
    ("FailFront", StencilKey::Fail(Faces::Front)),
    ("ZFailFront", StencilKey::ZFail(Faces::Front)),
    ("CompBack", StencilKey::Comp(Faces::Back)),
    ("PassBack", StencilKey::Pass(Faces::Back)),
    ("FailBack", StencilKey::Fail(Faces::Back)),
    ("ZFailBack", StencilKey::ZFail(Faces::Back)),
];

impl Scanner<'_> {
    fn switch(&mut self) -> Parse<Scalar> {
        self.option("`On` or `Off`", SWITCH)
    }

    fn render_target(&mut self) -> Parse<Option<u8>> {
        let Token::Number(index) = self.token else { return Ok(None) };
        if !(0.0..8.0).contains(&index) {
            return Err(Diagnostic::error(Code::UnknownOption, self.span(), "render targets are numbered 0 to 7"));
        }
        self.advance();
        Ok(Some(index as u8))
    }

    fn color_mask(&mut self) -> Parse<Command> {
        let mask = if let Some(on) = self.eat_name(SWITCH) {
            Scalar::Number(f32::from(on * 15))
        } else if let Token::Word(word) = self.token {
            let bit = |channel: char| "ABGR".find(channel.to_ascii_uppercase());
            let Some(bits) = word.chars().try_fold(0u8, |bits, channel| Some(bits | 1 << bit(channel)?)) else {
                return Err(Diagnostic::error(
                    Code::UnknownOption,
                    self.span(),
                    format!("`{word}` is not a colour mask"),
                )
                .hint("use 0, or any of the letters R, G, B and A"));
            };
            self.advance();
            Scalar::Number(bits.into())
        } else {
            self.scalar()?
        };
        Ok(Command::ColorMask { mask, target: self.render_target()? })
    }

    /// A setting for colour and, after a comma, another for alpha.
    fn color_and_alpha<T: Copy>(&mut self, item: impl Fn(&mut Self) -> Parse<T>) -> Parse<(T, T)> {
        let color = item(self)?;
        Ok((color, if self.eat(',') { item(self)? } else { color }))
    }

    fn blend(&mut self) -> Parse<Command> {
        let target = self.render_target()?;
        let factor = |this: &mut Self| this.option("a blend factor", BLEND_FACTOR);
        let replace = [Scalar::Number(1.0), Scalar::Number(0.0)];
        let (color, alpha) = match self.eat_word("Off") || self.eat_word("False") {
            true => (replace, replace),
            false => self.color_and_alpha(|this| Ok([factor(this)?, factor(this)?]))?,
        };
        Ok(Command::Blend { target, color, alpha })
    }

    fn blend_op(&mut self) -> Parse<Command> {
        let target = self.render_target()?;
        let (color, alpha) = self.color_and_alpha(|this| this.option("a blend operation", BLEND_OP))?;
        Ok(Command::BlendOp { target, color, alpha })
    }

    fn stencil(&mut self) -> Parse<Command> {
        let mut entries = Vec::new();
        self.block(|this| {
            let key = this.name("a stencil setting", STENCIL_KEYS)?;
            let value = match key {
                StencilKey::Ref | StencilKey::ReadMask | StencilKey::WriteMask => this.scalar()?,
                StencilKey::Comp(_) => this.option("a comparison", COMPARE)?,
                _ => this.option("a stencil operation", STENCIL_OP)?,
            };
            entries.retain(|(earlier, _)| *earlier != key);
            entries.push((key, value));
            Ok(())
        })?;
        Ok(Command::Stencil(entries))
    }
}
