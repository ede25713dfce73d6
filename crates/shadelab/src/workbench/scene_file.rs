//! A scene file for an input as it is adjusted: the input's own, or else the stage written out, with the changes.
//!
//! It is built as JSON, which has the shorter way to write and reach into a table.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value as Json, json};
use shadelab_scene::{
    Camera, CastShadows, Material, MeshSource, Projection, Scene, ShaderSource, Skybox, TextureSource, TextureValue,
    Transform, Value,
};
use shadelab_source::{FileSystem, extension, identity};
use shadelab_unity::is_scene_file;

use super::adjustments::{degrees, main_light};
use super::dropped::Dropped;
use super::opened::{Opened, Slot};
use super::{Adjustments, Download, Input, Orbit};
use crate::Session;
use crate::json::{number, numbers, spell};

pub fn write(session: &Session, input: &Input, opened: &Opened, adjustments: &Adjustments) -> Option<Download> {
    let scene = session.install(|| opened.adjusted(session, input, adjustments, &mut Default::default()));
    let own_name = input.path.file_name()?.to_string_lossy();
    let mut writer = Writer { folder: identity(&input.path).parent()?.to_owned(), notes: Vec::new() };
    let mut file = match input.is_staged() {
        true => writer.stage(&opened.written, input, opened.materials.first()?.slots.first()?),
        false if is_scene_file(&input.path) => return None,
        false => toml::from_str(&input.files.read_text(&input.path).ok()?).ok()?,
    };
    let time = adjustments.time.unwrap_or(scene.time);
    let (space, path) = (spell(opened.space()), spell(scene.path.value));
    merge(
        &mut file,
        json!({ "size": scene.size, "time": number(time), "color_space": space, "path": path, "msaa": scene.msaa.value }),
    );
    if adjustments.orbit != Orbit::default() {
        let Camera { transform, projection, shadow_distance, .. } = adjustments.orbit.camera(&scene, opened.distance);
        place(&mut file["camera"], transform);
        merge(&mut file["camera"], lens(projection));
        file["quality"]["shadow_distance"] = number(shadow_distance?);
    }
    if let Some(index) = main_light(&scene).filter(|_| adjustments.light != Default::default()) {
        let (light, table) = (&scene.lights[index].value, file.get_mut("light")?.get_mut(index)?);
        place(table, light.transform);
        merge(
            table,
            json!({ "color": numbers(&light.color), "intensity": number(light.intensity), "shadows": spell(light.shadows) }),
        );
    }

    let mesh = adjustments.setting.mesh.map(MeshSource::Primitive).or(input.overrides.mesh.clone());
    let meshed = if input.is_staged() { usize::from(scene.subject.is_some()) } else { scene.objects.len() };
    for (object, mesh) in (0..meshed).filter_map(|object| Some((object, mesh.as_ref()?))) {
        file.get_mut("object")?.get_mut(object)?["mesh"] = writer.mesh(mesh);
    }
    for editable in &opened.materials {
        let (edit, edited) =
            (adjustments.materials.get(&editable.name), opened.edited(session, input, editable, adjustments));
        let is_changed = |name: &str| {
            input.overrides.properties.iter().any(|set| *set.name == *name)
                || edit.is_some_and(|edit| edit.numbers.contains_key(name) || edit.textures.contains_key(name))
        };
        let changed = edited.properties.iter().filter(|set| is_changed(&set.name));
        let properties = Map::from_iter(changed.map(|set| (set.name.to_string(), writer.value(&set.value))));
        if edited.is_saved && edit.is_some_and(|edit| takes_away(edit, &editable.material)) {
            writer.note(
                "A scene file cannot take a keyword or a picture away from a .mat. Download the material too.".into(),
            );
        }
        for slot in &editable.slots {
            let table = material_table(&mut file, slot)?;
            if !properties.is_empty() {
                merge(&mut table["properties"], properties.clone().into());
            }
            if !edited.keywords.is_empty() || table.get("keywords").is_some() {
                table["keywords"] = edited.keywords.iter().map(|keyword| keyword.as_str()).collect();
            }
            edit.and_then(|edit| edit.queue).into_iter().for_each(|queue| table["queue"] = queue.into());
        }
    }
    writer.notes.insert(0, format!("Save it beside `{own_name}`."));
    let ending = if input.is_staged() { "toml" } else { "adjusted.toml" };
    let name = Path::new(&*own_name).with_extension(ending).to_string_lossy().into();
    Some(Download { name, text: toml::to_string(&file).ok()?, notes: writer.notes })
}

fn takes_away(edit: &super::MaterialEdit, saved: &Material) -> bool {
    let has = |name: &str| saved.keywords.iter().any(|keyword| **keyword == *name);
    edit.keywords.iter().any(|(name, is_on)| !is_on && has(name))
        || edit.textures.values().any(|own| own.picture == Some(0))
}

fn merge(table: &mut Json, keys: Json) {
    keys.as_object().into_iter().flatten().for_each(|(key, value)| table[key] = value.clone());
}

fn place(table: &mut Json, transform: Transform) {
    table.as_object_mut().into_iter().for_each(|table| drop(table.shift_remove("look_at")));
    merge(
        table,
        json!({ "position": numbers(&transform.position.to_array()), "rotation": numbers(&degrees(transform.rotation)) }),
    );
}

fn lens(projection: Projection) -> Json {
    match projection {
        Projection::Perspective { fov } => json!({ "fov": number(fov) }),
        Projection::Orthographic { size } => json!({ "orthographic_size": number(size) }),
    }
}

/// A material's key for its file or its shader.
fn source(name: &str) -> Json {
    if extension(name.as_ref()) == "mat" { json!({ "material": name }) } else { json!({ "shader": name }) }
}

/// The table that holds a material's keys. `None` if the file has changed since it was opened.
fn material_table<'a>(file: &'a mut Json, slot: &Slot) -> Option<&'a mut Json> {
    match slot {
        Slot::Object(object, index) => {
            let several = format!("/object/{object}/materials/{index}");
            let pointer = if file.pointer(&several).is_some() { several } else { format!("/object/{object}") };
            file.pointer_mut(&pointer)
        }
        Slot::Sky => {
            let sky = file.pointer_mut("/environment/skybox")?;
            *sky = sky.as_str().map_or(sky.clone(), source);
            Some(sky)
        }
        Slot::Projector(index) => file.pointer_mut(&format!("/projector/{index}")),
        Slot::Effect(index) => file.pointer_mut(&format!("/camera/effects/{index}")),
        Slot::RenderTexture(name) => {
            file.get_mut("render_texture")?.as_array_mut()?.iter_mut().find(|own| own["name"] == **name)
        }
    }
    .filter(|table| table.is_object())
}

struct Writer {
    /// Where the file is to go.
    folder: PathBuf,
    notes: Vec<String>,
}

impl Writer {
    fn note(&mut self, note: String) {
        self.notes.extend((!self.notes.contains(&note)).then_some(note));
    }

    /// It writes just the settings that a stage makes use of.
    fn stage(&mut self, scene: &Scene, input: &Input, subject: &Slot) -> Json {
        let mut file =
            json!({ "quality": { "shadow_distance": number(scene.quality.shadow_distance), "shadow_cascades": 1 } });
        let own = source(&input.path.file_name().unwrap_or_default().to_string_lossy());
        let range = |transform, projection, near, far| {
            let mut table = lens(projection);
            place(&mut table, transform);
            merge(&mut table, json!({ "near": number(near), "far": number(far) }));
            table
        };
        let camera = &scene.camera;
        file["camera"] = range(camera.transform, camera.projection, camera.near, camera.far);
        let lights = scene.lights.iter().map(
            |light| json!({ "shadows": spell(light.value.shadows), "shadow_bias": number(light.value.shadow_bias) }),
        );
        file["light"] = lights.collect();
        let objects = scene.objects.iter().enumerate().map(|(index, object)| {
            let (scale, rotation, position) = object.to_world.to_scale_rotation_translation();
            let mut table = json!({ "mesh": self.mesh(&object.mesh.value), "scale": numbers(&scale.to_array()) });
            place(&mut table, Transform { position, rotation, scale });
            if object.visibility.cast_shadows == CastShadows::Off {
                table["cast_shadows"] = "off".into();
            }
            merge(
                &mut table,
                if *subject == Slot::Object(index, 0) { own.clone() } else { self.prop(&object.materials[0]) },
            );
            table
        });
        file["object"] = objects.collect();
        if matches!(scene.environment.skybox.value, Skybox::Material(_)) {
            file["environment"]["skybox"] = own.clone();
        }
        let with_own = |mut table: Json| {
            merge(&mut table, own.clone());
            json!([table])
        };
        if let Some(effect) = camera.effects.first() {
            file["camera"]["effects"] = with_own(json!({ "triangle": effect.value.triangle }));
        }
        if let Some(projector) = scene.projectors.first().map(|own| &own.value) {
            file["projector"] =
                with_own(range(projector.transform, projector.projection, projector.near, projector.far));
        }
        if let Slot::RenderTexture(name) = subject {
            file["render_texture"] = with_own(json!({ "name": name, "double_buffered": true }));
        }
        self.note("The floor is plain in it, and generated textures are left out.".into());
        file
    }

    /// One of the stage's own materials.
    fn prop(&mut self, material: &Material) -> Json {
        let is_generated =
            |value: &Value| matches!(value, Value::Texture(TextureValue { source: TextureSource::Memory(_), .. }));
        match &material.shader.value {
            ShaderSource::Named(name) if !material.properties.iter().any(|set| is_generated(&set.value)) => {
                let properties = material.properties.iter().map(|set| (set.name.to_string(), self.value(&set.value)));
                json!({ "shader": name, "properties": Map::from_iter(properties) })
            }
            _ => json!({ "shader": "Legacy Shaders/Diffuse", "properties": { "_Color": [0.57, 0.59, 0.625] } }),
        }
    }

    fn path(&mut self, path: &Path) -> Json {
        if !Dropped::holds(path) {
            let whole = identity(path);
            return json!(whole.strip_prefix(&self.folder).unwrap_or(&whole).to_string_lossy());
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let settings = if Dropped::is_cube(path) { ", with a .meta that imports it as a cube" } else { "" };
        self.note(format!("Put `{name}` there too{settings}."));
        json!(name)
    }

    fn mesh(&mut self, mesh: &MeshSource) -> Json {
        match mesh {
            MeshSource::Primitive(primitive) => spell(primitive).into(),
            MeshSource::File(path) => self.path(path),
            // The stage's model, whose path is filled in with the other overrides.
            MeshSource::Memory(_) => "".into(),
        }
    }

    fn value(&mut self, value: &Value) -> Json {
        let texture = match value {
            Value::Numbers(rows) if rows.len() > 1 => return rows.iter().map(|row| numbers(row)).collect(),
            Value::Numbers(rows) if rows[0].len() > 1 => return numbers(&rows[0]),
            Value::Numbers(rows) => return number(rows[0][0]),
            Value::Texture(texture) => texture,
        };
        let paths = Vec::from_iter(texture.source.paths().iter().map(|path| self.path(path)));
        let mut table = match &texture.source {
            TextureSource::Default | TextureSource::Memory(_) => json!({}),
            TextureSource::File(_) => json!({ "file": paths[0] }),
            TextureSource::Cube(_) => json!({ "cube": paths }),
            TextureSource::Array(_) => json!({ "array": paths }),
            TextureSource::Volume(_) => json!({ "volume": paths }),
            TextureSource::CubeArray(_) => json!({ "cube_array": Vec::from_iter(paths.chunks(6)) }),
            TextureSource::RenderTexture(name) => json!({ "render_texture": name }),
        };
        let TextureValue { tiling, offset, filter, wrap, anisotropy, srgb, mipmaps, .. } = texture;
        let wrap = wrap.map(|[across, ..]| spell(across).replace('-', "_"));
        merge(
            &mut table,
            json!({ "tiling": numbers(tiling), "offset": numbers(offset), "filter": filter.map(spell), "wrap": wrap }),
        );
        merge(&mut table, json!({ "aniso": anisotropy, "srgb": srgb, "mipmaps": mipmaps }));
        table.as_object_mut().into_iter().for_each(|table| table.retain(|_, value| !value.is_null()));
        table
    }
}
