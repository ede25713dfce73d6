//! Each test is a small project in memory.

mod materials;
mod models;
mod scenes;
mod textures;

use std::sync::Arc;

use glam::Vec3;
use shadelab_compiler::{Compiler, CompilerOptions};
use shadelab_device::{Attribute, Mesh};
use shadelab_scene::{ColorSpace, Object, Scene};
use shadelab_source::{Code, Diagnostics, MemoryFiles};
use shadelab_unity::{Assets, Importer};

const SHADER: &str = r#"Shader "Test" { Properties {
    _Color ("", Color) = (1, 1, 1, 1)  _Gloss ("", Float) = 0  _Count ("", Integer) = 0
    [Toggle] _Rim ("", Float) = 0  _MainTex ("", 2D) = "white" {}
} SubShader { Pass { } } }"#;
const CUBE: &str = "{fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}";
const DEFAULT_MATERIAL: &str = "{fileID: 10303, guid: 0000000000000000f000000000000000, type: 0}";

/// A reference to an object of the asset that has this number.
fn to(asset: u32, id: i64) -> String {
    format!("{{fileID: {id}, guid: {asset:032x}, type: 3}}")
}

/// One object of a text asset. `fields` are YAML lines, with `; ` between them.
fn object(class: &str, id: i64, fields: &str) -> String {
    format!("--- !u!1 &{id}\n{class}:\n  {}\n", fields.replace("; ", "\n").replace('\n', "\n  "))
}

fn text(objects: &[String]) -> String {
    format!("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n{}", objects.concat())
}

/// A game object with this id, and its transform with the next.
fn game_object(id: i64, own: &str, transform: &str) -> String {
    object("GameObject", id, own)
        + &object("Transform", id + 1, &format!("m_GameObject: {{fileID: {id}}}; {transform}"))
}

fn component(class: &str, id: i64, owner: i64, fields: &str) -> String {
    object(class, id, &format!("m_GameObject: {{fileID: {owner}}}; {fields}"))
}

/// A game object that shows a mesh. It takes four ids, of which the last is the renderer's.
fn shown(id: i64, own: &str, transform: &str, mesh: &str) -> String {
    game_object(id, own, transform)
        + &component("MeshFilter", id + 2, id, &format!("m_Mesh: {mesh}"))
        + &component("MeshRenderer", id + 3, id, &format!("m_Materials:; - {DEFAULT_MATERIAL}"))
}

#[derive(Clone, Default)]
struct Project(MemoryFiles);

impl Project {
    fn file(self, path: &str, content: impl Into<Vec<u8>>) -> Self {
        Self(self.0.with(format!("/game/{path}"), content))
    }

    /// A file under `Assets`, with a `.meta` that gives it a GUID and import settings.
    fn asset(self, number: u32, name: &str, content: impl Into<Vec<u8>>, settings: &str) -> Self {
        let meta = format!("fileFormatVersion: 2\nguid: {number:032x}\n{}\n", settings.replace("; ", "\n  "));
        self.file(&format!("Assets/{name}"), content).file(&format!("Assets/{name}.meta"), meta)
    }

    fn import<T>(&self, read: impl FnOnce(&mut Importer) -> T) -> (T, Diagnostics) {
        let compiler = Compiler::new(Arc::new(self.0.clone()), CompilerOptions::default());
        let assets = Assets::new(&compiler);
        let mut importer = Importer::new(&assets, ColorSpace::Linear);
        (read(&mut importer), importer.diagnostics)
    }

    fn try_open(&self, name: &str, camera: Option<&str>) -> (Option<Scene>, Diagnostics) {
        self.import(|importer| {
            let mut scene = importer.scene(format!("/game/Assets/{name}").as_ref(), camera, None)?;
            importer.resolve(&mut scene);
            Some(scene)
        })
    }

    /// A scene, prefab or model that has nothing wrong with it.
    #[track_caller]
    fn open(&self, name: &str) -> Scene {
        let (scene, diagnostics) = self.try_open(name, None);
        assert!(diagnostics.is_empty(), "{diagnostics:#?}");
        scene.unwrap()
    }

    fn with_prefab(self, objects: &[String]) -> Self {
        self.asset(1000, "a.prefab", text(objects), "")
    }
}

fn codes(diagnostics: &Diagnostics) -> Vec<Code> {
    diagnostics.iter().map(|diagnostic| diagnostic.code).collect()
}

/// That of each submesh.
fn meshes(object: &Object) -> Vec<Arc<Mesh>> {
    object.mesh.value.submeshes().into_iter().map(|submesh| submesh.mesh).collect()
}

/// Where the corners of an object's triangles are in the world, in order.
fn corners(object: &Object) -> Vec<Vec3> {
    let submeshes = object.mesh.value.submeshes();
    let all = submeshes.iter().flat_map(|own| {
        own.triangles().as_flattened().iter().map(|&index| own.mesh.values(Attribute::Position)[index as usize])
    });
    all.map(|at| object.to_world.transform_point3(Vec3::from_slice(&at))).collect()
}

#[track_caller]
fn assert_near(got: &[Vec3], expected: &[[f32; 3]]) {
    let is_near =
        got.len() == expected.len() && got.iter().zip(expected).all(|(got, &own)| got.abs_diff_eq(own.into(), 1e-4));
    assert!(is_near, "{got:?}, not {expected:?}");
}
