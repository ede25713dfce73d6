//! Macro expansion.

use shadelab_source::{Code, Diagnostic, Span, Symbol, sym};

use super::Preprocessor;
use super::unit::{Macro, invalid};
use crate::{Fallible, MAX_NESTING, Mark, Token, TokenKind, lex, too_deep};

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    /// `None` only for a switch that is off.
    pub defined: Option<&'a Macro>,
    /// Its number, if it differs between variants.
    pub switch: Option<u32>,
    /// Its expansion is being read, so it does not expand again.
    active: bool,
}

impl<'a> Definition<'a> {
    pub fn new(defined: Option<&'a Macro>) -> Self {
        Self { defined, switch: None, active: false }
    }

    pub fn switch(index: usize, is_on: bool) -> Self {
        Self { switch: Some(index as u32), ..Self::new(is_on.then(Macro::one)) }
    }
}

pub enum Pending {
    Token(Token),
    EndOfMacro(Symbol),
    /// The end of tokens that are expanded by themselves.
    Fence,
}

impl<'a> Preprocessor<'a> {
    fn next_unexpanded(&mut self) -> Fallible<Option<Token>> {
        loop {
            match self.pending.pop() {
                Some(Pending::Token(token)) => return Ok(Some(token)),
                Some(Pending::EndOfMacro(name)) => self.set_active(name, false),
                Some(Pending::Fence) => {
                    self.pending.push(Pending::Fence);
                    return Ok(None);
                }
                None if self.text.is_empty() && !self.refill()? => return Ok(None),
                None => return Ok(self.text.split_off_first().copied()),
            }
        }
    }

    fn look_up(&mut self, name: Symbol) -> Option<Definition<'a>> {
        let definition = *self.macros.get(&name)?;
        if let Some(index) = definition.switch {
            self.output.consulted.insert(index as usize);
        }
        Some(definition)
    }

    pub(super) fn is_defined(&mut self, name: Symbol) -> bool {
        self.look_up(name).is_some_and(|definition| definition.defined.is_some())
    }

    fn set_active(&mut self, name: Symbol, active: bool) {
        if let Some(definition) = self.macros.get_mut(&name) {
            definition.active = active;
        }
    }

    /// Expands everything up to the end of the input or the next fence.
    pub(super) fn expand_into(&mut self, output: &mut Vec<Token>, in_condition: bool) -> Fallible<()> {
        loop {
            if self.pending.is_empty() {
                let length = self.text.iter().take_while(|token| self.is_inert(token)).count();
                output.extend_from_slice(&self.text[..length]);
                self.text = &self.text[length..];
            }
            let Some(mut token) = self.next_unexpanded()? else { return Ok(()) };
            if token.is_word() && !token.painted {
                match self.look_up(token.text) {
                    Some(Definition { active: true, .. }) => token.painted = true,
                    Some(Definition { defined: Some(defined), .. }) if self.is_final(defined) => {
                        self.spend(2 * defined.body.len(), token.span)?;
                        output.extend(defined.body.iter().enumerate().map(|(index, (own, _))| Token {
                            span: Span { macro_text: own.span.start, ..token.span },
                            follows_space: if index == 0 { token.follows_space } else { own.follows_space },
                            ..*own
                        }));
                        continue;
                    }
                    Some(Definition { defined: Some(defined), .. }) if self.invoke(defined, token)? => continue,
                    Some(Definition { defined: None, .. }) => self.output.names_a_switch |= !in_condition,
                    None if in_condition && token.text == sym!("defined") => token = self.defined_operator(token)?,
                    None if token.text == self.line_macro => token = number(self.includer.line(token.span), token),
                    _ => {}
                }
            }
            output.push(token);
        }
    }

    /// Whether a token of text can only stand for itself.
    fn is_inert(&self, token: &Token) -> bool {
        !token.is_word() || !(token.text == self.line_macro || self.macros.contains_key(&token.text))
    }

    /// Whether a macro's text is its whole expansion, as that of most type names and constants is.
    fn is_final(&self, defined: &Macro) -> bool {
        let is_final = |token: &Token| self.is_inert(token) && !token.is(Mark::Paste) && token.text != sym!("defined");
        defined.parameters.is_none() && defined.body.iter().all(|(token, _)| is_final(token))
    }

    pub(super) fn expand_alone(&mut self, tokens: &[Token], in_condition: bool) -> Fallible<Vec<Token>> {
        if let Some(first) = tokens.first().filter(|_| self.depth >= MAX_NESTING) {
            return Err(too_deep(first.span));
        }
        let (fence, mut output) = (self.pending.len(), Vec::with_capacity(tokens.len()));
        self.pending.push(Pending::Fence);
        self.pending.extend(tokens.iter().rev().copied().map(Pending::Token));
        self.depth += 1;
        let result = self.expand_into(&mut output, in_condition);
        self.depth -= 1;
        self.pending.truncate(fence);
        result.map(|()| output)
    }

    fn defined_operator(&mut self, operator: Token) -> Fallible<Token> {
        let mut name = self.next_unexpanded()?;
        if name.is_some_and(|token| token.is(Mark::OpenParen)) {
            name = self.next_unexpanded()?;
            name = self.next_unexpanded()?.filter(|token| token.is(Mark::CloseParen)).and(name);
        }
        let name =
            name.filter(Token::is_word).ok_or_else(|| invalid(operator.span, "`defined` takes one macro's name"))?;
        Ok(number(self.is_defined(name.text).into(), operator))
    }

    /// Puts a macro's expansion in front of the input, unless it needs arguments and has none.
    fn invoke(&mut self, defined: &'a Macro, name: Token) -> Fallible<bool> {
        let (mut arguments, mut span) = (Vec::new(), name.span);
        if let Some(count) = defined.parameters {
            let next = self.next_unexpanded()?;
            if !next.is_some_and(|token| token.is(Mark::OpenParen)) {
                self.pending.extend(next.map(Pending::Token));
                return Ok(false);
            }
            (arguments, span) = self.arguments(defined, count, name)?;
        }
        let mut expansion = self.substitute(defined, &arguments, span)?;
        if let Some(first) = expansion.first_mut() {
            first.follows_space = name.follows_space;
        }
        self.set_active(name.text, true);
        self.pending.push(Pending::EndOfMacro(name.text));
        self.pending.extend(expansion.into_iter().rev().map(Pending::Token));
        Ok(true)
    }

    /// Reads up to the closing parenthesis. Gives the arguments, and the span of the whole use.
    fn arguments(&mut self, defined: &Macro, count: usize, name: Token) -> Fallible<(Vec<Vec<Token>>, Span)> {
        let error = |span, message| {
            Diagnostic::error(Code::MacroArguments, span, message).note(defined.name.span, "defined here")
        };
        let (mut tokens, mut depth) = (Vec::new(), 0);
        let span = loop {
            let unclosed = || error(name.span, format!("the arguments of `{}` have no closing `)`", name.text));
            let token = self.next_unexpanded()?.ok_or_else(unclosed)?;
            self.spend(1, name.span)?;
            depth += token.nesting();
            if depth < 0 {
                break name.span.to(token.span);
            }
            tokens.push(token);
        };
        let mut arguments = split_arguments(&tokens, defined, count);
        if arguments.len() < count {
            // Unlike C, Unity lets one macro stand for several arguments, and its render pipelines rely on that.
            arguments = split_arguments(&self.expand_alone(&tokens, false)?, defined, count);
        }
        if arguments.len() != count {
            let plural = if count == 1 { "" } else { "s" };
            return Err(error(
                span,
                format!("`{}` takes {count} argument{plural}, not {}", name.text, arguments.len()),
            )
            .into());
        }
        Ok((arguments, span))
    }

    fn substitute(&mut self, defined: &Macro, arguments: &[Vec<Token>], used_at: Span) -> Fallible<Vec<Token>> {
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut output: Vec<Token> = Vec::with_capacity(defined.body.len());
        // Where the left side of a `##` starts in the output.
        let (mut left, mut pasting) = (0, false);
        let mut body = defined.body.iter().peekable();
        while let Some(&(token, parameter)) = body.next() {
            if token.is(Mark::Paste) {
                pasting = true;
                continue;
            }
            let start = output.len();
            let own = Token { span: Span { macro_text: token.span.start, ..used_at }, ..token };
            if let Some(index) = parameter {
                // Unlike C, also beside `##`: generated shaders name an instancing buffer through a macro.
                if expanded[index].is_none() {
                    expanded[index] = Some(self.expand_alone(&arguments[index], false)?);
                }
                output.extend(expanded[index].iter().flatten());
            } else if let Some(&(_, Some(index))) = body.next_if(|next| token.is(Mark::Hash) && next.1.is_some()) {
                self.spend(arguments[index].iter().map(|token| token.text.len()).sum(), used_at)?;
                output.push(Token {
                    kind: TokenKind::String,
                    text: Symbol::new(&Token::spell(&arguments[index])),
                    ..own
                });
            } else {
                output.push(own);
            }
            self.spend(1 + output.len() - start, used_at)?;
            if let Some(first) = output.get_mut(start) {
                first.follows_space = token.follows_space && !pasting;
            }
            if !std::mem::take(&mut pasting) {
                left = start;
            } else if left < start && start < output.len() {
                // FXC joins the text and reads it again, so `name##.x` is no error.
                let (first, text) = (output[start - 1], Token::spell(&output[start - 1..=start]));
                self.spend(text.len(), used_at)?;
                let place = |pasted| Token { span: own.span, follows_space: first.follows_space, ..pasted };
                output.splice(start - 1..=start, lex(&text, Span::NONE).into_iter().map(place));
            }
        }
        Ok(output)
    }
}

fn split_arguments(tokens: &[Token], defined: &Macro, count: usize) -> Vec<Vec<Token>> {
    let most = if defined.variadic { count } else { usize::MAX };
    let parts = tokens.splitn(most, is_outermost(Mark::Comma)).filter(|_| count > 0 || !tokens.is_empty());
    let mut arguments: Vec<_> = parts.map(<[_]>::to_vec).collect();
    arguments.extend((defined.variadic && arguments.len() + 1 == count).then(Vec::new));
    arguments
}

/// Shown tokens in order, says which are this mark and outside all parentheses.
pub fn is_outermost(mark: Mark) -> impl FnMut(&Token) -> bool {
    let mut depth = 0;
    move |token| {
        depth += token.nesting();
        depth == 0 && token.is(mark)
    }
}

fn number(value: usize, place: Token) -> Token {
    let text = match value {
        0 => sym!("0"),
        1 => sym!("1"),
        _ => Symbol::new(&value.to_string()),
    };
    Token { kind: TokenKind::Number, text, ..place }
}
