//! The values of commands and properties: numbers, named options, vectors and `[_Property]`.

use shadelab_source::{Code, Diagnostic, Symbol};

use crate::names::Names;
use crate::scanner::{Parse, Scanner, Token};
use crate::{Scalar, Vector};

impl Scanner<'_> {
    /// `[_Name]`.
    pub fn property_reference(&mut self) -> Parse<Symbol> {
        self.expect('[')?;
        let name = self.word("a property name")?.value;
        if self.token == Token::Mark('(') {
            self.take_text(self.rest().find([']', '\n']).unwrap_or_default(), 0);
        }
        self.expect(']')?;
        Ok(name.into())
    }

    pub fn scalar(&mut self) -> Parse<Scalar> {
        match self.token {
            Token::Mark('[') => self.property_reference().map(Scalar::Property),
            _ => self.number().map(Scalar::Number),
        }
    }

    /// A named option, or a property that gives its number.
    pub fn option(&mut self, what: &str, names: Names<u8>) -> Parse<Scalar> {
        match self.token {
            Token::Mark('[') => self.scalar(),
            _ => self.name(what, names).map(|number| Scalar::Number(number.into())),
        }
    }

    /// `(x, y, z)` or `(x, y, z, w)`.
    pub fn tuple<T: Copy>(&mut self, default_w: T, mut item: impl FnMut(&mut Self) -> Parse<T>) -> Parse<[T; 4]> {
        let start = self.span();
        self.expect('(')?;
        let mut items = vec![item(self)?];
        while self.eat(',') {
            items.push(item(self)?);
        }
        self.expect(')')?;
        match items[..] {
            [x, y, z] => Ok([x, y, z, default_w]),
            [x, y, z, w] => Ok([x, y, z, w]),
            _ => {
                let message = format!("a colour or vector has 3 or 4 components, not {}", items.len());
                let error = Diagnostic::error(Code::ShaderLabSyntax, self.span_from(start), message);
                Err(if items.len() > 4 { error.hint("write decimals with a point: `0.5`, not `0,5`") } else { error })
            }
        }
    }

    pub fn vector(&mut self) -> Parse<Vector> {
        match self.token {
            Token::Mark('[') => self.property_reference().map(Vector::Property),
            _ => self.tuple(Scalar::Number(1.0), Self::scalar).map(Vector::Components),
        }
    }

    pub fn pair(&mut self) -> Parse<[Scalar; 2]> {
        let first = self.scalar()?;
        self.expect(',')?;
        Ok([first, self.scalar()?])
    }
}
