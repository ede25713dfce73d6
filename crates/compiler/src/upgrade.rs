//! The rewriting that Unity applies to old source when it imports it. Here it happens to tokens, in memory.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use shadelab_hlsl::{Mark, Token, TokenKind, lex};
use shadelab_source::{SourceFile, Span, Symbol, sym};

/// Runs of tokens, written with spaces between them, and what each becomes. The first that matches is taken.
/// A `*` stands for any one token, and is kept.
const REWRITES: &[(&str, &str)] = &[
    ("mul ( UNITY_MATRIX_MVP ,", "UnityObjectToClipPos("),
    ("_Object2World", "unity_ObjectToWorld"),
    ("_World2Object", "unity_WorldToObject"),
    ("_LightMatrix0", "unity_WorldToLight"),
    ("_WorldToCamera", "unity_WorldToCamera"),
    ("_CameraToWorld", "unity_CameraToWorld"),
    ("_World2Shadow", "unity_WorldToShadow[0]"),
    ("_World2Shadow1", "unity_WorldToShadow[1]"),
    ("_World2Shadow2", "unity_WorldToShadow[2]"),
    ("_World2Shadow3", "unity_WorldToShadow[3]"),
    ("unity_World2Shadow", "unity_WorldToShadow"),
    ("_Projector", "unity_Projector"),
    ("_ProjectorClip", "unity_ProjectorClip"),
    ("unity_Scale . w", "1.0"),
    ("glstate . matrix . mvp", "UNITY_MATRIX_MVP"),
    ("glstate . matrix . projection", "UNITY_MATRIX_P"),
    ("glstate . matrix . modelview [ 0 ]", "UNITY_MATRIX_MV"),
    ("glstate . matrix . transpose . modelview [ 0 ]", "UNITY_MATRIX_T_MV"),
    ("glstate . matrix . invtrans . modelview [ 0 ]", "UNITY_MATRIX_IT_MV"),
    ("glstate_matrix_mvp", "UNITY_MATRIX_MVP"),
    ("glstate_matrix_modelview0", "UNITY_MATRIX_MV"),
    ("glstate_matrix_invtrans_modelview0", "UNITY_MATRIX_IT_MV"),
    ("samplerRECT", "sampler2D"),
    ("texRECT", "tex2D"),
    ("texRECTproj", "tex2Dproj"),
    ("UNITY_INSTANCE_ID", "UNITY_VERTEX_INPUT_INSTANCE_ID"),
    ("UNITY_INSTANCING_CBUFFER_START", "UNITY_INSTANCING_BUFFER_START"),
    ("UNITY_INSTANCING_CBUFFER_END", "UNITY_INSTANCING_BUFFER_END(Props)"),
    ("UNITY_ACCESS_INSTANCED_PROP ( * )", "UNITY_ACCESS_INSTANCED_PROP(Props, *)"),
    ("tex2D ( unity_Lightmap ,", "UNITY_SAMPLE_TEX2D(unity_Lightmap,"),
    ("tex2D ( unity_LightmapInd ,", "UNITY_SAMPLE_TEX2D_SAMPLER(unity_LightmapInd, unity_Lightmap,"),
    ("tex2D ( unity_DynamicLightmap ,", "UNITY_SAMPLE_TEX2D(unity_DynamicLightmap,"),
];

/// Variables that shaders once had to declare, and that Unity now declares for them.
const NOW_BUILT_IN: &[&str] = &[
    "_Object2World",
    "_World2Object",
    "_WorldToCamera",
    "_CameraToWorld",
    "_World2Shadow",
    "_WorldSpaceCameraPos",
    "unity_Scale",
    "unity_DynamicLightmap",
    "unity_Lightmap",
    "unity_LightmapInd",
    "unity_LightmapST",
    "unity_DynamicLightmapST",
    "unity_ShadowFadeCenterAndType",
];

/// The first words of the rewrites, and the names of the built-in variables.
static SIGNS: LazyLock<FxHashSet<Symbol>> = LazyLock::new(|| {
    let first_words = REWRITES.iter().filter_map(|(old, _)| old.split(' ').next());
    first_words.chain(NOW_BUILT_IN.iter().copied()).map(Symbol::new).collect()
});

/// `file` is where the tokens are from.
pub fn upgrade(tokens: Vec<Token>, file: &SourceFile) -> Vec<Token> {
    // Searching a large file takes time, and few have anything to upgrade.
    let is_allowed = LazyCell::new(|| !file.text.contains("UNITY_SHADER_NO_UPGRADE"));
    let drops_built_ins = LazyCell::new(|| *is_allowed && !declares_own_variables(file));
    let (mut upgraded, mut copied, signs) = (Vec::new(), 0, &*SIGNS);
    for (at, _) in tokens.iter().enumerate().filter(|(_, token)| token.is_word() && signs.contains(&token.text)) {
        let declaration = declaration(&tokens, at).filter(|range| range.start >= copied && *drops_built_ins);
        let rewritten = || rewrite(&tokens[at..]).map(|(length, new)| (at..at + length, new));
        let edit = declaration.map(|range| (range, Vec::new())).or_else(rewritten);
        if let Some((old, new)) = edit.filter(|(old, _)| old.start >= copied && *is_allowed) {
            upgraded.extend(tokens[copied..old.start].iter().chain(&new));
            copied = old.end;
        }
    }
    if copied == 0 {
        return tokens;
    }
    upgraded.extend_from_slice(&tokens[copied..]);
    upgraded
}

/// How many of the first tokens are replaced, and by what.
fn rewrite(tokens: &[Token]) -> Option<(usize, Vec<Token>)> {
    let first = tokens[0];
    let spells = |old: &str| {
        let is_at = |(at, word)| tokens.get(at).is_some_and(|token: &Token| word == "*" || word == &*token.text);
        old.starts_with(&*first.text) && old.split(' ').enumerate().all(is_at)
    };
    let (old, new) = REWRITES.iter().find(|(old, _)| spells(old))?;
    let length = old.split(' ').count();
    let kept = old.split(' ').position(|word| word == "*").map(|at| tokens[at]);
    let place = |(index, mut new): (usize, Token)| {
        new.span = first.span.to(tokens[length - 1].span);
        (new.starts_line, new.follows_space) = (index == 0 && first.starts_line, index == 0 && first.follows_space);
        kept.filter(|_| new.is(Mark::Star)).unwrap_or(new)
    };
    Some((length, lex(new, Span::NONE).into_iter().enumerate().map(place).collect()))
}

/// An HLSLPROGRAM is given no variables, and a copy of Unity's own file must keep them.
fn declares_own_variables(file: &SourceFile) -> bool {
    file.path.extension().is_some_and(|extension| extension == "hlsl")
        || ["ENDHLSL", "float4x4 unity_ObjectToWorld"].iter().any(|sign| file.text.contains(sign))
}

/// The line that declares the name at some place, if that is a built-in variable.
fn declaration(tokens: &[Token], at: usize) -> Option<Range<usize>> {
    let [ty, name, end] = tokens.get(at.checked_sub(1)?..at + 2)? else { return None };
    let is_uniform = at > 1 && tokens[at - 2].starts_line && tokens[at - 2].text == sym!("uniform");
    let is_type = matches!(ty.kind, TokenKind::Numeric(..) | TokenKind::Object(_) | TokenKind::Name);
    let is_line = (is_uniform || ty.starts_line) && is_type && end.is(Mark::Semicolon);
    (is_line && NOW_BUILT_IN.contains(&&*name.text)).then(|| at - 1 - usize::from(is_uniform)..at + 2)
}
