//! The effect framework's syntax: techniques, state blocks and annotations. FXC parses it in any program, and Unity
//! makes no use of it.

use shadelab_ir::Object;
use shadelab_source::{Code, sym};

use super::Parser;
use crate::ast::{ExprId, ExprKind};
use crate::token::Keyword;
use crate::{Fallible, Mark, TokenKind, fail};

/// Each follows `Set`.
const STATE_FUNCTIONS: [&str; 9] = [
    "BlendState",
    "DepthStencilState",
    "RasterizerState",
    "VertexShader",
    "HullShader",
    "DomainShader",
    "GeometryShader",
    "PixelShader",
    "ComputeShader",
];

impl Parser<'_> {
    /// `< int a = 1; >`.
    pub(super) fn effect_annotations(&mut self) -> Fallible<()> {
        if self.eat(Mark::Less) {
            while !self.eat(Mark::Greater) {
                let head = self.declaration_head()?;
                self.nested(|parser| parser.declarators(head))?;
            }
        }
        Ok(())
    }

    /// A group of techniques, a technique of passes, or a pass of states.
    pub(super) fn effect_block(&mut self, keyword: Keyword) -> Fallible<()> {
        if !self.eat_keyword(keyword) {
            return Err(self.expected(&format!("`{}`", keyword.text())));
        }
        self.eat_kind(TokenKind::Name);
        self.effect_annotations()?;
        match keyword {
            Keyword::Group => self.braced(|parser| match parser.ahead(0).text.eq_ignore_ascii_case("technique") {
                true => Err(parser.expected("`technique10` or `technique11`")),
                false => parser.effect_block(Keyword::Technique),
            }),
            Keyword::Technique => self.braced(|parser| parser.effect_block(Keyword::Pass)),
            _ => self.state_block(&mut Vec::new()),
        }
    }

    /// One state block, or a list of them, whose length this gives.
    pub(super) fn state_blocks(&mut self, values: &mut Vec<ExprId>) -> Fallible<Option<usize>> {
        if !self.ahead(1).is(Mark::OpenBrace) {
            return self.state_block(values).map(|()| None);
        }
        let mut count = 0;
        while self.eat(if count == 0 { Mark::OpenBrace } else { Mark::Comma }) {
            self.state_block(values)?;
            count += 1;
        }
        self.expect(Mark::CloseBrace).map(|()| Some(count))
    }

    /// `{ Filter = POINT; }`.
    fn state_block(&mut self, values: &mut Vec<ExprId>) -> Fallible<()> {
        self.braced(|parser| parser.state(values))
    }

    fn state(&mut self, values: &mut Vec<ExprId>) -> Fallible<()> {
        if !self.ahead(0).is_word() {
            return Err(self.expected("the name of a state"));
        }
        let name = self.take();
        if self.sees(Mark::OpenParen) {
            let is_known = name.text.strip_prefix("Set").is_some_and(|state| STATE_FUNCTIONS.contains(&state));
            if !is_known && name.text != sym!("OMSetRenderTargets") {
                return fail(Code::Syntax, name.span, format!("`{}` sets no state", name.text));
            }
            values.extend(self.arguments()?);
            return self.expect(Mark::Semicolon);
        }
        if self.eat(Mark::OpenBracket) {
            if !self.eat_kind(TokenKind::Number) {
                return Err(self.expected("a number"));
            }
            self.expect(Mark::CloseBracket)?;
        }
        self.expect(Mark::Assign)?;
        if self.eat(Mark::Less) {
            self.name("a name")?;
            self.expect(Mark::Greater)?;
        } else if matches!(self.kind(), TokenKind::Modifier(_)) {
            // Such as the filters `linear` and `point`.
            self.take();
        } else {
            values.push(self.initializer()?);
        }
        self.expect(Mark::Semicolon)
    }

    /// `sampler_state { ... }`, `compile ps_2_0 main()` or `CompileShader(ps_4_0, main())`.
    pub(super) fn effect_value(&mut self) -> Fallible<ExprKind> {
        let (word, mut values) = (self.take(), Vec::new());
        match word.text.as_str() {
            "sampler_state" => {
                return self.state_block(&mut values).map(|()| ExprKind::Effect(Object::Sampler, values));
            }
            "compile" => self.compiled_call()?,
            "CompileShader" => {
                self.expect(Mark::OpenParen)?;
                self.compiled_call()?;
                self.expect(Mark::CloseParen)?;
            }
            _ if matches!(self.arguments()?.len(), 2 | 6) => {}
            _ => return fail(Code::NoMatchingCall, word.span, format!("`{}` takes 2 or 6 arguments", word.text)),
        }
        Ok(ExprKind::Effect(Object::Effect, values))
    }

    fn compiled_call(&mut self) -> Fallible<()> {
        self.profile()?;
        self.eat(Mark::Comma);
        self.name("a function")?;
        self.arguments().map(drop)
    }
}
