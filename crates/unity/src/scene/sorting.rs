//! Sorting layers, orders and groups.

use shadelab_scene::{Object, SortingGroup};
use shadelab_source::{Code, Diagnostic};

use super::hierarchy::{Component, Hierarchy};
use crate::settings::Settings;

/// Of groups inside one another.
const MAX_NESTING: usize = 64;

/// Gives each renderer's object its place in the order of drawing.
pub fn sort(hierarchy: &Hierarchy, settings: &Settings, objects: &mut [(Component, Object)]) -> Result<(), Diagnostic> {
    let outer = |group: &Component| {
        hierarchy.component(group.place.outer_group.filter(|_| !group.fields["m_SortAtRoot"].is_on())?)
    };
    let mut grouped = Vec::new();
    for (renderer, object) in objects {
        let nearest = renderer.place.group.and_then(|group| hierarchy.component(group));
        let groups: Vec<_> = std::iter::successors(nearest, outer).take(MAX_NESTING + 1).collect();
        if let Some(extra) = groups.get(MAX_NESTING) {
            let message = format!("sorting groups may nest {MAX_NESTING} deep");
            return Err(Diagnostic::error(Code::LimitExceeded, extra.entry.span, message));
        }
        object.sorting_order = order(groups.last().unwrap_or(renderer), settings);
        if let Some(outermost) = groups.last() {
            let steps = groups.iter().rev().chain([&*renderer]).map(|step| (order(step, settings), step.index));
            grouped.push((steps.collect::<Vec<_>>(), outermost.place.unscaled().position, object));
        }
    }
    grouped.sort_by(|first, second| first.0.cmp(&second.0));
    for (rank, (_, position, object)) in grouped.into_iter().enumerate() {
        object.sorting_group = Some(SortingGroup { position, rank });
    }
    Ok(())
}

/// The layer and the order of a renderer or a group, as one number.
fn order(Component { fields, .. }: &Component, settings: &Settings) -> i32 {
    // A layer's id is saved with or without its sign.
    let layer_id = fields["m_SortingLayerID"].integer().unwrap_or(0) as u32;
    let rank = |id: u32| settings.sorting_layers.iter().position(|&layer| layer as u32 == id).map(|rank| rank as i32);
    let layer = rank(layer_id).zip(rank(0)).map_or(0, |(own, default)| own - default);
    (layer << 16).saturating_add(fields["m_SortingOrder"].integer().unwrap_or(0) as i16 as i32)
}
