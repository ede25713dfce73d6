//! Types, variables, structs and functions.

use shadelab_ir::{Assembly, Kind, Shape};
use shadelab_source::{Code, Diagnostic, sym};
use smallvec::{SmallVec, smallvec};

use super::Parser;
use crate::ast::{
    Attribute, Declaration, Declarator, ExprId, Function, Item, Modifiers, Name, Struct, TypeKind, TypeName,
};
use crate::token::{Keyword, Modifier};
use crate::{Fallible, MAX_NESTING, Mark, TokenKind, fail, too_deep};

impl Parser<'_> {
    pub(super) fn item(&mut self, items: &mut Vec<Item>) -> Fallible<()> {
        if self.eat(Mark::Semicolon) {
            return Ok(());
        }
        if let TokenKind::Keyword(keyword @ (Keyword::Group | Keyword::Technique)) = self.kind() {
            return self.effect_block(keyword);
        }
        if self.ahead(1).kind == TokenKind::Keyword(Keyword::Buffer) && self.ahead(0).text == sym!("single") {
            self.take();
        }
        if self.eat_keyword(Keyword::Buffer) {
            let (name, (_, placements), mut inner) = (self.name("the buffer's name")?, self.annotations()?, Vec::new());
            self.braced(|parser| parser.item(&mut inner))?;
            items.push(Item::Buffer(name, placements, inner));
            return Ok(());
        }
        if self.eat_keyword(Keyword::Namespace) {
            let (name, mut inner) = (self.name("the namespace's name")?, Vec::new());
            self.braced(|parser| parser.item(&mut inner))?;
            items.push(Item::Namespace(name, inner));
            return Ok(());
        }
        let attributes = self.attributes()?;
        let head = self.declaration_head()?;
        items.push(match self.kind() == TokenKind::Name && self.ahead(self.name_length(0)).is(Mark::OpenParen) {
            true => Item::Function(Box::new(self.function(attributes, head)?)),
            false if let Some(attribute) = attributes.first() => {
                let error =
                    Diagnostic::error(Code::InvalidAttribute, attribute.name.span, "a variable takes no attribute");
                return Err(error.hint("a material's attributes belong in the `Properties` block").into());
            }
            false => Item::Declaration(self.declarators(head)?),
        });
        Ok(())
    }

    pub(super) fn attributes(&mut self) -> Fallible<Vec<Attribute>> {
        let mut attributes: Vec<Attribute> = Vec::new();
        while self.eat(Mark::OpenBracket) {
            let name = self.name("an attribute")?;
            if self.sees(Mark::OpenParen) && self.ahead(1).is(Mark::CloseParen) {
                return fail(Code::InvalidAttribute, name.span, "an attribute's parentheses cannot be empty");
            }
            let arguments = if self.sees(Mark::OpenParen) { self.arguments()? } else { SmallVec::new() };
            self.expect(Mark::CloseBracket)?;
            if let Some(other) = attributes.iter().find(|other| clash(&other.name.value, &name.value)) {
                let message = format!("`[{}]` cannot follow `[{}]`", name.value, other.name.value);
                self.diagnostics.push(Diagnostic::error(Code::InvalidAttribute, name.span, message).hint("keep one"));
            }
            if attributes.len() == MAX_NESTING {
                return Err(too_deep(name.span));
            }
            attributes.push(Attribute { name, arguments });
        }
        Ok(attributes)
    }

    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        use Keyword::*;
        match self.ahead(ahead).kind {
            TokenKind::Numeric(..) | TokenKind::Object(_) | TokenKind::Modifier(_) => true,
            TokenKind::Keyword(keyword) => {
                matches!(keyword, Void | Vector | Matrix | InputPatch | OutputPatch | Unsigned | Struct | Typedef)
            }
            TokenKind::Name => self.type_names.contains(&self.ahead(ahead + self.name_length(ahead) - 1).text),
            _ => false,
        }
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        loop {
            match self.kind() {
                TokenKind::Modifier(modifier) => {
                    let once = [Modifier::Const, Modifier::RowMajor, Modifier::ColumnMajor];
                    if modifiers.has(modifier) && once.contains(&modifier) {
                        let message = format!("`{}` is given twice", modifier.text());
                        self.diagnostics.push(Diagnostic::error(Code::InvalidDeclaration, self.span(), message));
                    }
                    modifiers.add(modifier);
                    modifiers.assembly = modifier.assembly().or(modifiers.assembly);
                }
                TokenKind::Name if self.sees_soft_modifier() => {}
                _ => return modifiers,
            }
            self.take();
        }
    }

    /// `sample` and `precise` are also names.
    pub(super) fn sees_soft_modifier(&self) -> bool {
        [sym!("sample"), sym!("precise")].contains(&self.ahead(0).text) && self.starts_type(1)
    }

    /// A declaration up to its first name.
    pub(super) fn declaration_head(&mut self) -> Fallible<Declaration> {
        let is_typedef = self.eat_keyword(Keyword::Typedef);
        let (mut modifiers, ty) = (self.modifiers(), self.type_name()?);
        if self.eat_kind(TokenKind::Modifier(Modifier::Const)) {
            modifiers.add(Modifier::Const);
        }
        Ok(Declaration { is_typedef, modifiers, ty, declarators: SmallVec::new() })
    }

    /// The rest of a declaration, with its semicolon.
    pub(super) fn declarators(&mut self, mut declaration: Declaration) -> Fallible<Declaration> {
        let is_struct = matches!(declaration.ty.value, TypeKind::Struct(_));
        // A struct that lacks its semicolon runs into the next declaration.
        let mut more = !is_struct || (self.kind() == TokenKind::Name && self.ahead(1).kind != TokenKind::Name);
        if !more && matches!(&declaration.ty.value, TypeKind::Struct(own) if own.name.is_none()) {
            return fail(Code::InvalidDeclaration, declaration.ty.span, "this struct has no name and no variable");
        }
        while more {
            // Only a variable in an inner scope can hide a built-in type.
            if (self.depth == 0 || declaration.is_typedef) && self.kind() != TokenKind::Name {
                return Err(self.expected("a name"));
            }
            let declarator = self.declarator()?;
            if declaration.is_typedef {
                self.type_names.insert(declarator.name.value);
            }
            declaration.declarators.push(declarator);
            more = self.eat(Mark::Comma);
        }
        self.expect(Mark::Semicolon)?;
        Ok(declaration)
    }

    fn declarator(&mut self) -> Fallible<Declarator> {
        let name = if matches!(
            (self.kind(), self.ahead(1).kind),
            (TokenKind::Numeric(_, Shape::Scalar), TokenKind::Mark(_))
        ) {
            let token = self.take();
            self.hidden_types.insert(token.text);
            self.spanned(token.span, token.text)
        } else {
            self.name("a name")?
        };
        let sizes = self.array_sizes()?;
        let ((semantic, placements), mut states) = (self.annotations()?, Vec::new());
        let init = if self.eat(Mark::Assign) { Some(self.initializer()?) } else { None };
        let has_states = init.is_none() && self.sees(Mark::OpenBrace);
        let state_blocks = if has_states { self.state_blocks(&mut states)? } else { None };
        Ok(Declarator { name, sizes, semantic, init, placements, states, state_blocks })
    }

    /// `[2][3]`, with `None` for `[]`.
    pub(super) fn array_sizes(&mut self) -> Fallible<Vec<Option<ExprId>>> {
        let mut sizes = Vec::new();
        while self.eat(Mark::OpenBracket) {
            if sizes.len() == MAX_NESTING {
                return Err(too_deep(self.span()));
            }
            sizes.push(if self.sees(Mark::CloseBracket) { None } else { Some(self.expression()?) });
            self.expect(Mark::CloseBracket)?;
        }
        Ok(sizes)
    }

    pub(super) fn type_name(&mut self) -> Fallible<TypeName> {
        let token = *self.ahead(0);
        if token.kind == TokenKind::Name {
            return self.name("a type").map(|name| self.spanned(name.span, TypeKind::Named(name.value)));
        }
        if !self.starts_type(0) || matches!(token.kind, TokenKind::Modifier(_) | TokenKind::Keyword(Keyword::Typedef)) {
            return Err(self.expected("a type"));
        }
        self.take();
        let kind = match token.kind {
            TokenKind::Numeric(kind, shape) => TypeKind::Numeric(kind, shape),
            TokenKind::Keyword(Keyword::Struct) => self.struct_body()?,
            TokenKind::Keyword(Keyword::Unsigned) => TypeKind::Unsigned(Box::new(self.nested(Self::type_name)?)),
            TokenKind::Keyword(Keyword::Void) => TypeKind::Void,
            kind if self.sees(Mark::Less) && token.text != sym!("texture") => {
                self.nested(|parser| parser.type_arguments(kind))?
            }
            TokenKind::Object(object) => TypeKind::Object(object, None),
            TokenKind::Keyword(Keyword::Vector) => TypeKind::Numeric(Kind::Float, Shape::Vector(4)),
            TokenKind::Keyword(Keyword::Matrix) => TypeKind::Numeric(Kind::Float, Shape::Matrix(4, 4)),
            _ => return Err(self.expected("`<`")),
        };
        Ok(self.spanned(token.span, kind))
    }

    fn type_arguments(&mut self, template: TokenKind) -> Fallible<TypeKind> {
        self.expect(Mark::Less)?;
        self.modifiers();
        let element = Box::new(self.type_name()?);
        let mut sizes = Vec::new();
        while self.eat(Mark::Comma) {
            sizes.push(self.binary(Mark::ShiftRight.precedence().unwrap_or_default())?);
        }
        let kind = match (template, &sizes[..]) {
            (TokenKind::Object(object), [] | [_]) => TypeKind::Object(object, Some(element)),
            (TokenKind::Keyword(Keyword::InputPatch), [size]) => {
                TypeKind::Array(element, *size, Some(Assembly::InputPatch))
            }
            (TokenKind::Keyword(Keyword::OutputPatch), [size]) => {
                TypeKind::Array(element, *size, Some(Assembly::OutputPatch))
            }
            (TokenKind::Keyword(Keyword::Vector), [_]) | (TokenKind::Keyword(Keyword::Matrix), [_, _]) => {
                TypeKind::Generic(element, sizes)
            }
            _ => return Err(self.expected("another number of sizes")),
        };
        self.expect(Mark::Greater)?;
        Ok(kind)
    }

    fn struct_body(&mut self) -> Fallible<TypeKind> {
        let name: Option<Name> = if self.kind() == TokenKind::Name { Some(self.name("a name")?) } else { None };
        if let Some(name) = name {
            if !self.sees(Mark::OpenBrace) && !self.sees(Mark::Colon) && self.type_names.contains(&name.value) {
                return Ok(TypeKind::Tagged(name.value));
            }
            self.type_names.insert(name.value);
        }
        let base = if self.eat(Mark::Colon) { Some(Box::new(self.nested(Self::type_name)?)) } else { None };
        let mut members = Vec::new();
        self.braced(|parser| parser.item(&mut members))?;
        Ok(TypeKind::Struct(Box::new(Struct { name, base, members })))
    }

    fn function(&mut self, attributes: Vec<Attribute>, head: Declaration) -> Fallible<Function> {
        let name = self.name("a name")?;
        self.expect(Mark::OpenParen)?;
        if self.ahead(1).is(Mark::CloseParen) {
            self.eat_keyword(Keyword::Void);
        }
        let mut parameters = Vec::new();
        let mut more = !self.sees(Mark::CloseParen);
        while more {
            let head = self.declaration_head()?;
            parameters.push(Declaration { declarators: smallvec![self.declarator()?], ..head });
            more = self.eat(Mark::Comma);
        }
        self.expect(Mark::CloseParen)?;
        let (semantic, placements) = self.annotations()?;
        if let Some(offset) = placements.iter().find(|placement| placement.component.is_some()) {
            return fail(Code::InvalidRegister, offset.span, "a function has no `packoffset`");
        }
        let body = if self.eat(Mark::Semicolon) { None } else { Some(self.block()?) };
        Ok(Function { attributes, modifiers: head.modifiers, result: head.ty, name, parameters, semantic, body })
    }
}

/// Whether two attributes cannot stand together.
fn clash(first: &str, second: &str) -> bool {
    let are = |a, b| first.eq_ignore_ascii_case(a) && second.eq_ignore_ascii_case(b);
    let opposites = [("unroll", "loop"), ("unroll", "fastopt"), ("branch", "flatten")];
    first == second || opposites.iter().any(|&(a, b)| are(a, b) || are(b, a))
}
