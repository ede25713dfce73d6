//! Leaves out of a program what it does not use and an earlier program has shown to be sound.
//!
//! FXC checks every function, but most of a program is the same includes in each variant and each shader. So the tokens
//! are cut into top-level items without parsing them, and each item is hashed together with the declarations of the
//! names in it. One that was once checked with nothing to say means the same wherever that hash comes up again.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::RwLock;

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use shadelab_ir::Module;
use shadelab_source::{Diagnostics, Symbol};

use crate::token::{Keyword, Modifier};
use crate::{Mark, Token, TokenKind, check, parse};

/// Past this many items, all are forgotten.
const MAX_REMEMBERED: usize = 1 << 20;
const UNPOISONED: &str = "no thread panics while it holds the sound items";

/// The hashes of the items that have been checked, and had no error or warning.
#[derive(Default)]
pub struct SoundItems(RwLock<FxHashSet<u64>>);

/// What a module must have.
pub struct Focus<'a> {
    /// These functions, with all that they use.
    pub entries: Vec<Symbol>,
    /// Every use of the globals with these names.
    pub is_watched: &'a (dyn Fn(Symbol) -> bool + Sync),
}

/// As [`crate::compile`], with the same warnings. Where there is no module, only that function can say why.
pub fn compile_focused(
    tokens: &[Token],
    focus: &Focus,
    sound: &SoundItems,
    diagnostics: &mut Diagnostics,
) -> Option<Module> {
    let mut outline = Outline::new(tokens, focus);
    outline.choose(&sound.0.read().expect(UNPOISONED));
    let mut kept = Vec::with_capacity(outline.items.iter().map(Item::kept_length).sum());
    for item in &mut outline.items {
        let start = kept.len();
        kept.extend_from_slice(&tokens[item.tokens.start..][..item.kept_length()]);
        item.tokens = start..kept.len();
    }

    let (mut own, mut noisy) = (Diagnostics::default(), Vec::new());
    let ast = parse::parse(&kept, &mut own);
    let module = (!own.has_errors()).then(|| check::check(&ast, &mut own, &mut noisy)).filter(|_| !own.has_errors())?;
    let (mut newly_sound, mut bounds) = (Vec::new(), ast.bounds.iter().peekable());
    for item in outline.items.iter().filter(|item| item.is_plain) {
        // The parser must have cut the program in the same places.
        while bounds.next_if(|bound| bound.token < item.tokens.start).is_some() {}
        let mut ahead = bounds.clone();
        let start = ahead.next().filter(|bound| bound.token == item.tokens.start)?;
        if item.is_new && ahead.next()?.token == item.tokens.end && noisy.binary_search(&start.item).is_err() {
            newly_sound.push(item.hash);
        }
    }
    // A variable that is named after a type is not among the names that the hashes follow.
    if !newly_sound.is_empty() && !ast.hides_types {
        let mut sound = sound.0.write().expect(UNPOISONED);
        if sound.len() > MAX_REMEMBERED {
            sound.clear();
        }
        sound.extend(newly_sound);
    }
    diagnostics.extend(own);
    Some(module)
}

struct Outline {
    items: Vec<Item>,
    /// The earlier items that each one names, one after the other.
    uses: Vec<usize>,
    meanings: FxHashMap<Symbol, Meaning>,
}

struct Item {
    tokens: Range<usize>,
    uses: Range<usize>,
    hash: u64,
    /// It declares one name and has no other effect, so it may be left out.
    is_plain: bool,
    is_new: bool,
    is_kept: bool,
}

impl Item {
    fn kept_length(&self) -> usize {
        if self.is_kept { self.tokens.len() } else { 0 }
    }
}

#[derive(Clone, Copy)]
enum Form {
    Function(Symbol),
    /// A variable or a struct.
    Data(Symbol),
    /// It may declare any of the names in it.
    Other,
}

/// What a name stands for so far.
#[derive(Clone, Copy)]
struct Meaning {
    /// The last item that may declare it. That one names it, and so leads to the others.
    item: usize,
    hash: u64,
    is_watched: bool,
}

impl Outline {
    fn new(tokens: &[Token], focus: &Focus) -> Self {
        let meanings = FxHashMap::with_capacity_and_hasher(tokens.len() / 16, Default::default());
        let (mut outline, mut start) = (Self { items: Vec::new(), uses: Vec::new(), meanings }, 0);
        while start < tokens.len() {
            let (own, form) = first_item(&tokens[start..]);
            outline.add(own, start, form, focus);
            start += own.len();
        }
        for meaning in focus.entries.iter().filter_map(|entry| outline.meanings.get(entry)) {
            outline.items[meaning.item].is_kept = true;
        }
        outline
    }

    fn add(&mut self, tokens: &[Token], start: usize, form: Form, focus: &Focus) {
        // Checking never looks into a function that is called, so only its signature counts for later items.
        let body = tokens.iter().position(|token| token.is(Mark::OpenBrace));
        let (shown, hidden) =
            tokens.split_at(body.filter(|_| matches!(form, Form::Function(_))).unwrap_or(tokens.len()));
        let (first_use, mut hasher) = (self.uses.len(), FxHasher::default());
        let mut is_kept = self.read(shown, &mut hasher);
        let meaning = Meaning { item: self.items.len(), hash: hasher.finish(), is_watched: false };
        is_kept |= self.read(hidden, &mut hasher);

        let mut declare =
            |name| self.meanings.insert(name, Meaning { is_watched: (focus.is_watched)(name), ..meaning });
        let is_plain = match form {
            // What a prototype has promised is used by earlier items.
            Form::Function(name) | Form::Data(name) => declare(name).is_none_or(|old| self.items[old.item].is_plain),
            Form::Other => {
                tokens.iter().filter(|token| is_name(token)).for_each(|token| _ = declare(token.text));
                false
            }
        };
        let (tokens, uses) = (start..start + tokens.len(), first_use..self.uses.len());
        self.items.push(Item { tokens, uses, hash: hasher.finish(), is_plain, is_new: false, is_kept });
    }

    /// Hashes tokens with what they mean, and notes the items that they use. Says whether any is watched.
    fn read(&mut self, tokens: &[Token], hasher: &mut FxHasher) -> bool {
        let mut is_watched = false;
        for token in tokens {
            token.text.hash(hasher);
            if is_name(token) {
                let meaning = self.meanings.get(&token.text);
                hasher.write_u64(meaning.map_or(0, |own| own.hash) ^ u64::from(token.kind == TokenKind::String));
                self.uses.extend(meaning.map(|own| own.item));
                is_watched |= meaning.is_some_and(|own| own.is_watched);
            }
        }
        is_watched
    }

    /// Keeps what is not known to be sound, and all that is used by what is kept.
    fn choose(&mut self, sound: &FxHashSet<u64>) {
        for index in (0..self.items.len()).rev() {
            let item = &mut self.items[index];
            item.is_new = item.is_plain && !sound.contains(&item.hash);
            item.is_kept |= item.is_new || !item.is_plain;
            if item.is_kept {
                self.uses[item.uses.clone()].iter().for_each(|&used| self.items[used].is_kept = true);
            }
        }
    }
}

/// The first top-level item. Where its end is in doubt, it takes in the next ones too.
fn first_item(tokens: &[Token]) -> (&[Token], Form) {
    use Keyword::{Buffer, Namespace, Struct, Typedef};
    let head = after_attributes(tokens);
    let words = head.iter().take_while(|token| token.is_word()).count();
    let name = head[..words].last().filter(|last| words > 1 && last.kind == TokenKind::Name).map(|last| last.text);
    let opening = head.get(words).map_or(TokenKind::End, |token| token.kind);
    let is_function = name.is_some() && opening == TokenKind::Mark(Mark::OpenParen);
    let ends_at_brace = is_function || matches!(tokens[0].kind, TokenKind::Keyword(Buffer | Namespace));

    let (mut length, mut depth, mut types, mut reaches_out, mut has_parentheses) = (0, 0, 0, false, false);
    for token in tokens {
        length += 1;
        match token.kind {
            TokenKind::Mark(Mark::OpenBrace) => depth += 1,
            TokenKind::Mark(Mark::CloseBrace) if depth <= 1 && ends_at_brace => break,
            TokenKind::Mark(Mark::CloseBrace) => depth -= 1,
            TokenKind::Mark(Mark::Semicolon) if depth <= 0 => break,
            TokenKind::Mark(Mark::OpenParen) => has_parentheses = true,
            TokenKind::Keyword(Struct | Typedef) => types += 1,
            // A function's variables then count among the program's, or it names a function that may come later.
            TokenKind::Modifier(Modifier::Static | Modifier::GroupShared | Modifier::Uniform) | TokenKind::String => {
                reaches_out = true;
            }
            _ => {}
        }
    }
    let item = &tokens[..length];
    let is_plain = match opening {
        TokenKind::Mark(Mark::OpenParen) => item[length - 1].is(Mark::CloseBrace) && types == 0 && !reaches_out,
        TokenKind::Mark(Mark::Semicolon) => types == 0,
        TokenKind::Mark(Mark::OpenBrace) => {
            let is_struct = words == 2 && tokens[0].kind == TokenKind::Keyword(Struct);
            is_struct && types == 1 && !has_parentheses && item[length - 2].is(Mark::CloseBrace)
        }
        _ => false,
    };
    (item, name.filter(|_| is_plain).map_or(Form::Other, if is_function { Form::Function } else { Form::Data }))
}

/// A string may name a function, in an attribute.
fn is_name(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Name | TokenKind::String)
}

fn after_attributes(mut tokens: &[Token]) -> &[Token] {
    let ends = |token: &Token| [Mark::CloseBracket, Mark::CloseBrace, Mark::Semicolon].iter().any(|&end| token.is(end));
    while tokens.first().is_some_and(|first| first.is(Mark::OpenBracket))
        && let Some(end) = tokens.iter().position(ends).filter(|&end| tokens[end].is(Mark::CloseBracket))
    {
        tokens = &tokens[end + 1..];
    }
    tokens
}
