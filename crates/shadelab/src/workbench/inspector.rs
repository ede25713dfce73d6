//! What there is to adjust, as JSON: a scene's settings, and a material's properties as Unity's inspector shows them.

use image::{DynamicImage, RgbaImage};
use serde_json::{Value as Json, json};
use shadelab_device::{Pixels, TextureKind as Layout};
use shadelab_pipeline::Description;
use shadelab_scene::{MeshSource, TextureSource, Value, decode_picture};
use shadelab_shaderlab::{Attribute, Property, PropertyKind, TextureKind};
use shadelab_source::{FileSystem, Span, extension};

use super::Input;
use super::adjustments::{degrees, main_light};
use super::opened::{Editable, Opened, length};
use crate::json::{extend, number, numbers, spell};
use crate::picture::encode_png;

/// The height of a bare `[Space]`.
const SPACE: f32 = 6.0;
const THUMBNAIL_SIDE: u32 = 128;

/// The enums of `UnityEngine.Rendering` that shaders name in `[Enum]`. Their members count from 0, but for `=N`.
const ENUMS: &[(&str, &str)] = &[
    ("CullMode", "Off Front Back"),
    ("CompareFunction", "Disabled Never Less Equal LessEqual Greater NotEqual GreaterEqual Always"),
    (
        "BlendMode",
        "Zero One DstColor SrcColor OneMinusDstColor SrcAlpha OneMinusSrcColor DstAlpha OneMinusDstAlpha SrcAlphaSaturate OneMinusSrcAlpha",
    ),
    ("BlendOp", "Add Subtract ReverseSubtract Min Max"),
    ("StencilOp", "Keep Zero Replace IncrementSaturate DecrementSaturate Invert IncrementWrap DecrementWrap"),
    ("ColorWriteMask", "Alpha=1 Blue=2 Green=4 Red=8 All=15"),
];

pub fn scene(input: &Input, opened: &Opened) -> Json {
    let scene = opened.scene();
    let light = main_light(scene).map(|index| &scene.lights[index].value).map(|light| {
        json!({
            "rotation": numbers(&degrees(light.transform.rotation)[..2]),
            "color": numbers(&light.color[..3]),
            "intensity": number(light.intensity),
            "shadows": spell(light.shadows),
        })
    });
    let subject = scene.subject.filter(|_| input.is_staged()).map(|subject| &scene.objects[subject].mesh.value);
    let is_bare = extension(&input.path) == "shader";
    json!({
        "name": input.path.file_name().unwrap_or_default().to_string_lossy(),
        "size": input.overrides.size.or((extension(&input.path) == "toml").then_some(scene.size)),
        "time": number(scene.time),
        "path": spell(scene.path.value),
        "color_space": spell(opened.space()),
        "msaa": scene.msaa.value,
        "mesh": subject.map(|mesh| if let MeshSource::Primitive(primitive) = mesh { spell(primitive) } else { "model".into() }),
        "has_model": matches!(input.overrides.mesh, Some(MeshSource::File(_))),
        "demo_textures": is_bare.then_some(input.overrides.demo_textures),
        "pitch": number(degrees(scene.camera.transform.rotation)[0]),
        "light": light,
        "has_scene_file": !shadelab_unity::is_scene_file(&input.path),
        "materials": Vec::from_iter(opened.materials.iter().map(|editable| &editable.name)),
        "material": null,
    })
}

pub fn material(editable: &Editable, described: &Description) -> Json {
    let shader = &described.shader;
    let shown = shader.properties.iter().filter(|property| property.attribute("HideInInspector").is_none());
    let driven: Vec<_> = shown.clone().flat_map(Property::keywords).collect();
    let switches = described.switches().into_iter().filter(|keyword| !driven.contains(keyword));
    let given = |property: &Property| editable.material.properties.iter().rfind(|set| set.name == property.name);
    json!({
        "name": editable.name,
        "shader": shader.name,
        "custom_editor": shader.custom_editor.as_ref().map(|name| &name.value),
        "queue": described.queue,
        "properties": Vec::from_iter(shown.map(|own| property(own, given(own).map(|set| &set.value)))),
        "keywords": Vec::from_iter(switches.map(|name| json!({ "name": *name, "enabled": described.keywords.contains(&name) }))),
    })
}

/// Unity finds a drawer by its class, whose name may be written with or without what is round it.
fn drawer_name(attribute: &Attribute) -> &str {
    let name = attribute.name.strip_prefix("Material").unwrap_or(&attribute.name);
    ["Drawer", "Decorator"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}

fn property(property: &Property, given: Option<&Value>) -> Json {
    let has = |name| property.attribute(name).is_some();
    let decorators = property.attributes.iter().filter_map(|attribute| match drawer_name(attribute) {
        "Header" => Some(json!({ "header": attribute.arguments.join(", ") })),
        "Space" => Some(json!({ "space": number(first_number(attribute).unwrap_or(SPACE)) })),
        _ => None,
    });
    let spelt = |own: &Attribute| match own.arguments.is_empty() {
        true => format!("[{}]", own.name),
        false => format!("[{}({})]", own.name, own.arguments.join(", ")),
    };
    let mut entry = serde_json::Map::new();
    extend(
        &mut entry,
        json!({
            "name": *property.name,
            "label": property.label,
            "attributes": Vec::from_iter(property.attributes.iter().map(spelt)),
            "decorators": Vec::from_iter(decorators),
            "read_only": has("PerRendererData") || has("NonModifiableTextureData"),
            "gamma": has("Gamma"),
        }),
    );
    if let PropertyKind::Texture { kind, default } = &property.kind {
        let unset = TextureSource::Default.into();
        let texture = if let Some(Value::Texture(texture)) = given { texture } else { &unset };
        let picture = match (&texture.source, texture.source.paths().first()) {
            (_, Some(path)) => path.file_name().map(|name| name.to_string_lossy().into_owned()),
            (TextureSource::RenderTexture(name), _) => Some(name.clone()),
            (TextureSource::Memory(_), _) => Some("generated".into()),
            _ => None,
        };
        let dimension = match kind {
            TextureKind::Flat | TextureKind::Any => "2D",
            TextureKind::Array => "2D array",
            TextureKind::Volume => "3D",
            TextureKind::Cube => "cube",
            TextureKind::CubeArray => "cube array",
        };
        extend(
            &mut entry,
            json!({
                "control": "texture",
                "dimension": dimension,
                "default": default,
                "normal": has("Normal"),
                "hdr": has("HDR"),
                "picture": picture,
                "has_tiling": !has("NoScaleOffset"),
                "tiling": numbers(&texture.tiling),
                "offset": numbers(&texture.offset),
            }),
        );
    } else {
        let row = if let Some(Value::Numbers(rows)) = given { rows.first().map(Vec::as_slice) } else { None };
        entry.insert("value".into(), numbers(&property.numbers(row)[..length(&property.kind)]));
        extend(&mut entry, control(property));
    }
    entry.into()
}

fn first_number(attribute: &Attribute) -> Option<f32> {
    attribute.arguments.first()?.parse().ok().filter(|number: &f32| number.is_finite())
}

/// That of the last drawer that is known and fits the property's type, or else the plain one.
fn control(property: &Property) -> Json {
    let slider = |power: f32, is_integer: bool| match property.kind {
        PropertyKind::Range { min, max, .. } => Some(
            json!({ "control": "slider", "min": number(min), "max": number(max), "power": number(power), "integer": is_integer }),
        ),
        _ => None,
    };
    let drawn = |attribute: &Attribute| match drawer_name(attribute) {
        "Toggle" | "ToggleOff" | "ToggleUI" => Some(json!({ "control": "toggle" })),
        "KeywordEnum" => choices(attribute.arguments.iter().map(String::as_str).zip(0..).collect()),
        "Enum" => choices(members(&attribute.arguments)?),
        "PowerSlider" => slider(first_number(attribute).filter(|&power| power > 0.0)?, false),
        "IntRange" => slider(1.0, true),
        _ => None,
    };
    match property.kind {
        PropertyKind::Color(_) => json!({ "control": "color", "hdr": property.attribute("HDR").is_some() }),
        PropertyKind::Vector(_) => json!({ "control": "vector" }),
        ref kind => property
            .attributes
            .iter()
            .rev()
            .find_map(drawn)
            .or_else(|| slider(1.0, false))
            .unwrap_or_else(|| json!({ "control": "number", "integer": matches!(kind, PropertyKind::Integer(_)) })),
    }
}

fn choices(members: Vec<(&str, i32)>) -> Option<Json> {
    let options = Vec::from_iter(members.iter().map(|(label, value)| json!({ "label": label, "value": value })));
    (!options.is_empty()).then(|| json!({ "control": "enum", "options": options }))
}

/// Those of `[Enum(Name, 0, Other, 1)]`, or of `[Enum(Type)]`.
fn members(arguments: &[String]) -> Option<Vec<(&str, i32)>> {
    let [name] = arguments else {
        let (pairs, []) = arguments.as_chunks() else { return None };
        return pairs.iter().map(|[label, value]| Some((label.as_str(), value.parse::<f32>().ok()? as i32))).collect();
    };
    let (_, words) =
        ENUMS.iter().find(|(own, _)| name.strip_prefix("UnityEngine.Rendering.").unwrap_or(name) == *own)?;
    let member = |(word, place): (&'static str, i32)| match word.split_once('=') {
        Some((label, value)) => Some((label, value.parse().ok()?)),
        None => Some((word, place)),
    };
    words.split(' ').zip(0..).map(member).collect()
}

/// A small PNG of a texture's first picture.
pub fn thumbnail(files: &dyn FileSystem, source: &TextureSource) -> Option<Vec<u8>> {
    let picture = match source {
        TextureSource::Memory(texture) => {
            let image = texture.levels.first()?.first()?;
            let Pixels::Bytes { data, .. } = &image.pixels else { return None };
            let picture =
                DynamicImage::from(RgbaImage::from_raw(image.size[0], image.size[1], data.as_flattened().to_vec())?);
            if texture.kind == Layout::Cube { picture } else { picture.flipv() }
        }
        _ => source.paths().first().and_then(|path| decode_picture(&files.read(path).ok()?, path, Span::NONE).ok())?,
    };
    let [width, height] = [picture.width(), picture.height()].map(|side| side.min(THUMBNAIL_SIDE));
    Some(encode_png(&picture.thumbnail_exact(width, height).into_rgba8(), [width, height], true))
}
