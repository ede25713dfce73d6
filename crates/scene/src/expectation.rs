use std::path::PathBuf;

use shadelab_source::Symbol;

use crate::reader::Node;

/// Something that the picture must show.
#[derive(Clone, PartialEq, Debug)]
pub struct Expectation {
    pub expected: Expected,
    /// How far a channel may be off, where 1 is its whole range.
    pub tolerance: f32,
    /// The share of an image's pixels that may differ visibly.
    pub outliers: f32,
    /// It must hold at each. If there are none, at the scene's own time.
    pub times: Vec<f32>,
    pub variants: Variants,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Expected {
    Pixel { at: [u32; 2], color: [f32; 3], alpha: Option<f32> },
    Image(PathBuf),
}

/// The keywords under which an expectation must hold.
#[derive(Clone, PartialEq, Debug)]
pub enum Variants {
    /// As the scene has them.
    Own,
    Listed(Vec<Vec<Symbol>>),
    All,
}

impl Expectation {
    pub(crate) fn read(node: Node) -> Option<Self> {
        node.table(|table| {
            for key in ["pixel", "color"] {
                table.require_one_of(&[key, "image"]);
                table.allow_one_of(&[key, "image"]);
            }
            for keys in [["pixel", "outliers"], ["time", "times"], ["keywords", "variants"]] {
                table.allow_one_of(&keys);
            }
            let pixel = table.get("pixel", |node| node.array(Node::count)).zip(table.get("color", Node::color));
            let pixel = pixel.map(|(at, (color, alpha))| Expected::Pixel { at, color, alpha });
            let image = table.get("image", Node::path).map(Expected::Image);
            let tolerance = table.get("tolerance", Node::non_negative).unwrap_or(0.01);
            let outliers = table.get("outliers", Node::fraction).unwrap_or(0.0);
            let time = table.get("time", Node::number).map(|time| vec![time]);
            let times = table.get("times", |node| sweep(node, Node::number)).or(time).unwrap_or_default();
            let keywords = table.get("keywords", |node| node.list(Node::symbol)).map(|own| Variants::Listed(vec![own]));
            let variants = table.get("variants", Variants::read).or(keywords).unwrap_or(Variants::Own);
            Some(Self { expected: pixel.or(image)?, tolerance, outliers, times, variants })
        })
    }
}

impl Variants {
    fn read(node: Node) -> Option<Self> {
        match node.value.is_str() {
            true => node.word(&[("all", Self::All)]),
            false => sweep(node, |variant| variant.list(Node::symbol)).map(Self::Listed),
        }
    }
}

fn sweep<'a, T>(node: Node<'a>, read: impl FnMut(Node<'a>) -> Option<T>) -> Option<Vec<T>> {
    let values = node.list(read)?;
    if values.is_empty() { node.reject("an empty list would test nothing") } else { Some(values) }
}
