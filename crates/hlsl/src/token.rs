use shadelab_ir::{Assembly, Kind, Object, Shape};
use shadelab_source::{Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// As spelled; a string's without its quotes.
    pub text: Symbol,
    pub span: Span,
    pub starts_line: bool,
    pub follows_space: bool,
    /// Met inside its own macro's expansion, and so never expanded.
    pub(crate) painted: bool,
}

impl Token {
    pub fn is(&self, mark: Mark) -> bool {
        self.kind == TokenKind::Mark(mark)
    }

    /// 1 for `(` and -1 for `)`.
    pub(crate) fn nesting(&self) -> i32 {
        i32::from(self.is(Mark::OpenParen)) - i32::from(self.is(Mark::CloseParen))
    }

    /// To the preprocessor, keywords are names like any other.
    pub fn is_word(&self) -> bool {
        use TokenKind::*;
        matches!(self.kind, Name | Keyword(_) | Modifier(_) | Numeric(..) | Object(_))
    }

    /// Tokens as one line of text.
    pub fn spell(tokens: &[Self]) -> String {
        let spelled = tokens.iter().enumerate().map(|(index, token)| {
            let space = if index > 0 && token.follows_space { " " } else { "" };
            let quote = if token.kind == TokenKind::String { "\"" } else { "" };
            format!("{space}{quote}{}{quote}", token.text)
        });
        spelled.collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TokenKind {
    Name,
    Keyword(Keyword),
    Modifier(Modifier),
    Numeric(Kind, Shape),
    Object(Object),
    Number,
    String,
    Mark(Mark),
    /// A character that HLSL has no use for. It is an error only if it reaches the parser.
    Stray,
    End,
}

macro_rules! spelled {
    ($name:ident { $($variant:ident $($text:literal)|+,)* }) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum $name {
            $($variant,)*
        }

        impl $name {
            pub fn parse(text: &str) -> Option<Self> {
                match text {
                    $($($text)|+ => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$variant => [$($text),+][0],)*
                }
            }
        }
    };
}

spelled!(Mark {
    OpenParen "(", CloseParen ")", OpenBracket "[", CloseBracket "]", OpenBrace "{", CloseBrace "}",
    Comma ",", Semicolon ";", Colon ":", Scope "::", Question "?", Dot ".", Ellipsis "...", Hash "#", Paste "##",
    Plus "+", Minus "-", Star "*", Slash "/", Percent "%", Increment "++", Decrement "--",
    Ampersand "&", Bar "|", Caret "^", Tilde "~", ShiftLeft "<<", ShiftRight ">>",
    And "&&", Or "||", Not "!",
    Equal "==", NotEqual "!=", Less "<", LessEqual "<=", Greater ">", GreaterEqual ">=",
    Assign "=", PlusAssign "+=", MinusAssign "-=", StarAssign "*=", SlashAssign "/=", PercentAssign "%=",
    AmpersandAssign "&=", BarAssign "|=", CaretAssign "^=", ShiftLeftAssign "<<=", ShiftRightAssign ">>=",
});

impl Mark {
    /// How tightly a binary operator binds, in `#if` and in code alike.
    pub(crate) fn precedence(self) -> Option<u8> {
        Some(match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Bar => 3,
            Self::Caret => 4,
            Self::Ampersand => 5,
            Self::Equal | Self::NotEqual => 6,
            Self::Less | Self::LessEqual | Self::Greater | Self::GreaterEqual => 7,
            Self::ShiftLeft | Self::ShiftRight => 8,
            Self::Plus | Self::Minus => 9,
            Self::Star | Self::Slash | Self::Percent => 10,
            _ => return None,
        })
    }
}

spelled!(Keyword {
    Break "break", Case "case", Continue "continue", Default "default", Discard "discard", Do "do", Else "else",
    For "for", If "if", Return "return", Switch "switch", While "while", True "true", False "false",
    Void "void", Vector "vector", Matrix "matrix", InputPatch "InputPatch", OutputPatch "OutputPatch",
    Unsigned "unsigned",
    Struct "struct" | "class", Typedef "typedef", Buffer "cbuffer" | "tbuffer", Namespace "namespace",
    SamplerState "sampler_state", Compile "compile", Pass "pass", Group "fxgroup",
    Technique "technique" | "technique10" | "technique11",
    Reserved "auto" | "catch" | "const_cast" | "delete" | "dynamic_cast" | "enum" | "explicit" | "friend"
        | "goto" | "long" | "mutable" | "new" | "operator" | "private" | "protected" | "public" | "reinterpret_cast"
        | "short" | "signed" | "sizeof" | "static_cast" | "template" | "throw" | "try" | "typename" | "union"
        | "using" | "virtual" | "asm" | "interface",
});

spelled!(Modifier {
    Const "const", Static "static", Uniform "uniform", GroupShared "groupshared",
    In "in", Out "out", InOut "inout",
    NoInterpolation "nointerpolation", NoPerspective "noperspective",
    Point "point", Line "line", Triangle "triangle", LineAdjacent "lineadj", TriangleAdjacent "triangleadj",
    RowMajor "row_major", ColumnMajor "column_major", Centroid "centroid", Normalized "unorm" | "snorm",
    Other "extern" | "inline" | "volatile" | "shared" | "export" | "linear" | "globallycoherent",
});

impl Modifier {
    pub fn assembly(self) -> Option<Assembly> {
        Some(match self {
            Self::Point => Assembly::Point,
            Self::Line => Assembly::Line,
            Self::Triangle => Assembly::Triangle,
            Self::LineAdjacent => Assembly::LineAdjacent,
            Self::TriangleAdjacent => Assembly::TriangleAdjacent,
            _ => return None,
        })
    }
}

pub fn classify(word: &str) -> TokenKind {
    let object = || Object::NAMED.iter().find(|(name, _)| *name == word).map(|&(_, object)| TokenKind::Object(object));
    Keyword::parse(word)
        .or_else(|| word.eq_ignore_ascii_case("technique").then_some(Keyword::Technique))
        .map(TokenKind::Keyword)
        .or_else(|| Modifier::parse(word).map(TokenKind::Modifier))
        .or_else(|| numeric_type(word))
        .or_else(object)
        .unwrap_or(TokenKind::Name)
}

fn numeric_type(word: &str) -> Option<TokenKind> {
    let (base, shape) = match word.as_bytes() {
        [base @ .., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (base, Shape::Matrix(rows - b'0', columns - b'0'))
        }
        [base @ .., length @ b'1'..=b'4'] => (base, Shape::Vector(length - b'0')),
        base => (base, Shape::Scalar),
    };
    let kind = match base {
        b"bool" => Kind::Bool,
        b"int" | b"min16int" | b"min12int" => Kind::Int,
        b"uint" | b"dword" | b"min16uint" => Kind::Uint,
        b"half" | b"min16float" | b"min10float" => Kind::Half,
        b"float" => Kind::Float,
        b"double" => Kind::Double,
        _ => return None,
    };
    Some(TokenKind::Numeric(kind, shape))
}

/// The kind and value of a number or character token.
pub fn number(text: &str) -> Option<(Kind, f64)> {
    if let [digit @ b'0'..=b'9'] = text.as_bytes() {
        return Some((Kind::Int, (digit - b'0').into()));
    }
    if let [b'\'', inside @ .., b'\''] = text.as_bytes() {
        let code = match inside {
            b"\\n" => b'\n',
            b"\\r" => b'\r',
            b"\\t" => b'\t',
            b"\\0" => 0,
            _ => *inside.last()?,
        };
        return Some((Kind::Int, code.into()));
    }
    let integer = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match integer.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&integer[2..], 16),
        [b'0', _, ..] => (&integer[1..], 8),
        _ => (integer, 10),
    };
    if let Ok(value) = u64::from_str_radix(digits, radix) {
        // In FXC a decimal that is too large wraps round to a negative `int`.
        let unsigned = text[integer.len()..].contains(['u', 'U']) || (radix != 10 && value > i32::MAX as u64);
        return Some((if unsigned { Kind::Uint } else { Kind::Int }, f64::from(value as u32)));
    }
    if text.ends_with(".#INF") {
        return Some((Kind::Float, f64::INFINITY));
    }
    let digits = text.strip_suffix(['f', 'F', 'h', 'H', 'l', 'L']).unwrap_or(text);
    Some((if text.ends_with(['h', 'H']) { Kind::Half } else { Kind::Float }, digits.parse().ok()?))
}
