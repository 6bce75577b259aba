//! Reads a body's shapes, and notices when they change.

use glam::Mat3;
use godot::classes::PhysicsServer3D;
use godot::prelude::*;
use tangible_solver::Part;

use super::library;
use super::owner::Owner;
use crate::convert::{self, ToEngine};

/// A review compares this many shapes, and the next one goes on from there.
const WINDOW: usize = 16;

#[derive(PartialEq)]
struct Slot {
    shape: Rid,
    transform: Transform3D,
    disabled: bool,
    revision: u64,
}

#[derive(Default)]
pub struct Parts {
    slots: Vec<Slot>,
    /// The first shapes are the node's own.
    on_node: usize,
    cursor: usize,
}

impl Parts {
    /// All enabled shapes, if any has changed. `stretch` is the body's.
    pub fn review(
        &mut self,
        body: Rid,
        owner: &Owner,
        stretch: Mat3,
        resized: bool,
        has_node: bool,
    ) -> Option<Vec<Part>> {
        let server = PhysicsServer3D::singleton();
        let count = server.body_get_shape_count(body).max(0) as usize;
        let read = |index, on_node| read_slot(&server, body, owner, index as i32, index < on_node);
        let mut window = (0..count.min(WINDOW)).map(|step| (self.cursor + step) % count);
        if !resized
            && count == self.slots.len()
            && window.all(|index| read(index, self.on_node) == self.slots[index])
        {
            self.cursor = (self.cursor + WINDOW) % count.max(1);
            return None;
        }
        let holders = find_holders(owner, count);
        self.on_node = holders.iter().take_while(|holder| holder.is_some()).count();
        self.slots = (0..count).map(|index| read(index, self.on_node)).collect();
        let enabled = self
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| !slot.disabled);
        let parts = enabled.filter_map(|(index, slot)| {
            let (pose, stretch) = convert::pose_and_stretch(
                Transform3D::new(stretch.godot(), Vector3::ZERO) * slot.transform,
            )?;
            let resource = match (owner, holders[index]) {
                (Owner::Object(node), Some((holder, place))) => {
                    node.shape_owner_get_shape(holder, place)
                }
                _ => None,
            };
            // Nothing tells when a script refills a shape on the server, so that is read each time.
            let shape = match has_node {
                true => library::shape(slot.shape, slot.revision, resource, stretch),
                false => library::shape_anew(slot.shape, stretch),
            };
            Some(Part::new(shape?, pose))
        });
        Some(parts.collect())
    }
}

fn read_slot(
    server: &PhysicsServer3D,
    body: Rid,
    owner: &Owner,
    index: i32,
    on_node: bool,
) -> Slot {
    let shape = server.body_get_shape(body, index);
    let (disabled, revision) = match owner {
        Owner::Object(node) => (
            on_node && node.is_shape_owner_disabled(node.shape_find_owner(index)),
            library::revision(shape),
        ),
        // It keeps its shape, but makes a new mesh, whenever it changes.
        Owner::Csg(node) => (false, node.get_base().to_u64()),
        Owner::Unknown => (false, 0),
    };
    Slot {
        shape,
        transform: server.body_get_shape_transform(body, index),
        disabled,
        revision,
    }
}

/// For each shape of a body, the node's shape owner and the place within it. A shape that a script
/// added on the server has none.
fn find_holders(owner: &Owner, count: usize) -> Vec<Option<(u32, i32)>> {
    let mut holders = vec![None; count];
    if let Owner::Object(node) = owner {
        for holder in node
            .clone()
            .get_shape_owners()
            .as_slice()
            .iter()
            .map(|holder| *holder as u32)
        {
            for place in 0..node.shape_owner_get_shape_count(holder) {
                if let Some(entry) =
                    holders.get_mut(node.shape_owner_get_shape_index(holder, place) as usize)
                {
                    *entry = Some((holder, place));
                }
            }
        }
    }
    holders
}
