//! Where each game object is, and whether it is active.

use glam::{Mat4, Quat, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use shadelab_scene::Transform;
use shadelab_source::{Code, Diagnostic};

use super::graph::{Entry, Graph};
use crate::node::Node;

#[derive(Clone, Copy)]
pub struct Place {
    pub to_world: Mat4,
    pub rotation: Quat,
    /// Which of its axes are turned round, by its own scale and its ancestors'.
    pub signs: Vec3,
    pub is_active: bool,
    /// The entries of the nearest sorting group: with its own game object's, and without.
    pub group: Option<usize>,
    pub outer_group: Option<usize>,
}

impl Place {
    const WORLD: Self = Self {
        to_world: Mat4::IDENTITY,
        rotation: Quat::IDENTITY,
        signs: Vec3::ONE,
        is_active: true,
        group: None,
        outer_group: None,
    };

    /// Cameras and lights take no notice of scale.
    pub fn unscaled(&self) -> Transform {
        Transform { position: self.to_world.w_axis.truncate(), rotation: self.rotation, scale: Vec3::ONE }
    }
}

pub struct Hierarchy {
    pub graph: Graph,
    /// By entry, for transforms.
    places: Vec<Option<Place>>,
    /// The components of each game object.
    components: FxHashMap<usize, Vec<usize>>,
}

/// A component, with its game object.
#[derive(Clone, Copy)]
pub struct Component<'a> {
    pub index: usize,
    pub entry: &'a Entry,
    pub fields: &'a Node,
    pub owner: &'a Node,
    pub place: Place,
    hierarchy: &'a Hierarchy,
}

impl Hierarchy {
    pub fn new(graph: Graph) -> Result<Self, Diagnostic> {
        let mut components: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut places = vec![None; graph.entries.len()];
        let is_group =
            |entry: &Entry| &*entry.class == "SortingGroup" && !entry.is_removed && !entry.fields["m_Enabled"].is_off();
        let groups = graph.entries.iter().enumerate().filter(|(_, entry)| is_group(entry));
        let groups: FxHashMap<_, _> = groups
            .filter_map(|(index, entry)| Some((graph.follow(entry, &entry.fields["m_GameObject"])?, index)))
            .collect();
        let mut is_visited = vec![false; graph.entries.len()];
        for (index, entry) in graph.entries.iter().enumerate().filter(|(_, entry)| !entry.is_removed) {
            let Some(owner) = graph.follow(entry, &entry.fields["m_GameObject"]) else { continue };
            components.entry(owner).or_default().push(index);
            if !entry.is_transform() {
                continue;
            }
            let (mut unplaced, mut above) = (Vec::new(), Some(index));
            while let Some(at) = above.filter(|&at| places[at].is_none()) {
                let entry = &graph.entries[at];
                if std::mem::replace(&mut is_visited[at], true) {
                    return Err(Diagnostic::error(
                        Code::InvalidAsset,
                        entry.span,
                        "this transform is its own ancestor",
                    ));
                }
                unplaced.push(at);
                above = graph.follow(entry, &entry.fields["m_Father"]);
            }
            let mut place = above.and_then(|at| places[at]).unwrap_or(Place::WORLD);
            for at in unplaced.into_iter().rev() {
                place = inside(&graph, &groups, &graph.entries[at], place);
                places[at] = Some(place);
            }
        }
        Ok(Self { graph, places, components })
    }

    pub fn component(&self, index: usize) -> Option<Component<'_>> {
        let entry = Some(&self.graph.entries[index]).filter(|entry| !entry.is_removed)?;
        let owner = self.graph.follow(entry, &entry.fields["m_GameObject"])?;
        let place = self.components.get(&owner)?.iter().find_map(|&sibling| self.places[sibling])?;
        Some(Component {
            index,
            entry,
            fields: &entry.fields,
            owner: &self.graph.entries[owner].fields,
            place,
            hierarchy: self,
        })
    }

    /// In the order of their files.
    pub fn components(&self) -> impl Iterator<Item = Component<'_>> {
        (0..self.graph.entries.len()).filter_map(|index| self.component(index))
    }

    /// One of the objects that a scene has just one of.
    pub fn settings(&self, class: &str) -> Option<&Entry> {
        self.graph.entries.iter().find(|entry| &*entry.class == class)
    }
}

/// `groups` has the sorting group of each game object that has one.
fn inside(graph: &Graph, groups: &FxHashMap<usize, usize>, transform: &Entry, parent: Place) -> Place {
    let fields = &*transform.fields;
    let position = fields["m_LocalPosition"].vec3(Vec3::ZERO);
    let local = Transform {
        position: fields["m_AnchoredPosition"].vec2(position.truncate()).extend(position.z),
        rotation: fields["m_LocalRotation"].rotation(),
        scale: fields["m_LocalScale"].vec3(Vec3::ONE),
    };
    let owner = graph.follow(transform, &fields["m_GameObject"]);
    let (group, owner) =
        (owner.and_then(|owner| groups.get(&owner).copied()), owner.map(|owner| &graph.entries[owner]));
    // The rotation as it is seen in the ancestors' mirrors.
    let axis = local.rotation.xyz() * parent.signs.yxx() * parent.signs.zzy();
    Place {
        to_world: parent.to_world * local.matrix(),
        rotation: (parent.rotation * Quat::from_vec4(axis.extend(local.rotation.w))).normalize(),
        signs: parent.signs * local.scale.signum(),
        group: group.or(parent.group),
        outer_group: parent.group,
        is_active: parent.is_active
            && owner.is_some_and(|owner| !owner.is_removed && !owner.fields["m_IsActive"].is_off()),
    }
}

impl<'a> Component<'a> {
    pub fn class(&self) -> &'static str {
        self.entry.class.as_str()
    }

    pub fn name(&self) -> &'a str {
        self.owner["m_Name"].text()
    }

    pub fn is_running(&self) -> bool {
        self.place.is_active && !self.fields["m_Enabled"].is_off()
    }

    /// The component that one of its fields refers to.
    pub fn follow(&self, reference: &Node) -> Option<Self> {
        self.hierarchy.component(self.hierarchy.graph.follow(self.entry, reference)?)
    }

    /// Another component of the same game object.
    pub fn sibling(&self, class: &str) -> Option<Self> {
        let owner = self.hierarchy.graph.follow(self.entry, &self.fields["m_GameObject"])?;
        let mut siblings =
            self.hierarchy.components[&owner].iter().filter_map(|&index| self.hierarchy.component(index));
        siblings.find(|sibling| sibling.class() == class)
    }
}
