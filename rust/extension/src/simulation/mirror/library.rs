//! Converts each shape once, for all the bodies and worlds that use it.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::Mat3;
use godot::classes::object::ConnectFlags;
use godot::classes::{ConcavePolygonShape3D, Shape3D};
use godot::prelude::*;
use tangible_solver::Shape;

use super::builder::Builder;
use super::shapes::{Corners, Geometry};

/// Ticks between searches for shapes that are no longer needed.
const SWEEP_TICKS: u64 = 512;
/// A shape is kept at this many sizes, so that one which is being scaled does not fill the memory.
const MOST_SIZES: usize = 8;
/// No more triangles than this are converted ahead of need. Each takes about 200 bytes.
const PREPARED_TRIANGLES: usize = 1_000_000;

#[derive(Default)]
struct Entry {
    resource: Option<InstanceId>,
    /// Counts the resource's changes.
    changes: u64,
    /// What `sizes` were built from.
    revision: u64,
    sizes: Vec<(Mat3, Option<Shape>)>,
    used: bool,
    /// Triangles, if it was converted ahead of need.
    prepared: usize,
}

#[derive(Default)]
struct Library {
    entries: HashMap<Rid, Entry>,
    builder: Builder,
    ticks: u64,
    /// Takes the RID of a shape whose resource has changed.
    on_change: Option<Callable>,
}

thread_local! {
    static LIBRARY: RefCell<Library> = RefCell::default();
}

impl Library {
    fn entry(&mut self, shape: Rid, revision: u64, resource: Option<Gd<Shape3D>>) -> &mut Entry {
        let entry = self.entries.entry(shape).or_default();
        if let Some(mut resource) = resource.filter(|_| entry.resource.is_none()) {
            entry.resource = Some(resource.instance_id());
            if let Some(on_change) = &self.on_change {
                let changed = on_change.bind(&[resource.get_rid().to_variant()]);
                // Deferred, because a resource may change on another thread.
                resource.connect_flags("changed", &changed, ConnectFlags::DEFERRED);
            }
        }
        if std::mem::replace(&mut entry.revision, revision) != revision {
            entry.sizes.clear();
        }
        entry.used = true;
        entry
    }
}

impl Entry {
    fn find(&self, stretch: Mat3) -> Option<usize> {
        self.sizes
            .iter()
            .position(|(size, _)| size.abs_diff_eq(stretch, 1e-4))
    }
}

/// Changes whenever the shape's resource does.
pub fn revision(shape: Rid) -> u64 {
    LIBRARY.with_borrow(|library| library.entries.get(&shape).map_or(0, |entry| entry.changes))
}

/// `on_change` must pass its argument to [`note_change`].
pub fn watch_shapes(on_change: Callable) {
    LIBRARY.with_borrow_mut(|library| library.on_change = Some(on_change));
}

pub fn note_change(shape: Rid) {
    LIBRARY.with_borrow_mut(|library| {
        if let Some(entry) = library.entries.get_mut(&shape) {
            entry.changes += 1;
        }
    });
}

pub fn shape(
    shape: Rid,
    revision: u64,
    resource: Option<Gd<Shape3D>>,
    stretch: Mat3,
) -> Option<Shape> {
    LIBRARY.with_borrow_mut(|library| {
        let entry = library.entry(shape, revision, resource.clone());
        let found = match entry.find(stretch) {
            Some(index) => entry.sizes[index].1.clone(),
            None => {
                // GodotPhysics would copy a mesh's faces, which its resource shares.
                let geometry = match resource.map(Gd::try_cast::<ConcavePolygonShape3D>) {
                    Some(Ok(mesh)) => Geometry::Triangles(Corners(mesh.get_faces())),
                    _ => Geometry::read(shape)?,
                };
                let found = geometry.defer(stretch);
                entry.sizes.truncate(MOST_SIZES - 1);
                entry.sizes.push((stretch, found.clone()));
                found
            }
        };
        found.inspect(|shape| library.builder.add(shape, true))
    })
}

/// For a shape whose changes nothing tells of.
pub fn shape_anew(shape: Rid, stretch: Mat3) -> Option<Shape> {
    let shape = Geometry::read(shape)?.defer(stretch)?;
    LIBRARY.with_borrow_mut(|library| library.builder.add(&shape, true));
    Some(shape)
}

/// Starts building a large mesh before any actor is near.
pub fn prepare(resource: Gd<Shape3D>, faces: PackedVector3Array, stretch: Mat3) {
    let (shape, triangles) = (resource.get_rid(), faces.len() / 3);
    let revision = revision(shape);
    LIBRARY.with_borrow_mut(|library| {
        let mut prepared = 0;
        // Without an actor there is no tick in which to forget the meshes of old levels.
        library.entries.retain(|_, entry| {
            let stays =
                entry.prepared == 0 || entry.resource.is_some_and(|id| id.lookup_validity());
            prepared += entry.prepared * usize::from(stays);
            stays
        });
        if prepared + triangles > PREPARED_TRIANGLES {
            return;
        }
        let entry = library.entry(shape, revision, Some(resource));
        if entry.find(stretch).is_none() && entry.sizes.len() < MOST_SIZES {
            let mesh = Shape::deferred_triangles(Box::new(Corners(faces)), stretch);
            entry.prepared += triangles;
            entry.sizes.push((stretch, Some(mesh.clone())));
            library.builder.add(&mesh, false);
        }
    });
}

/// Call it once a tick.
pub fn tidy() {
    LIBRARY.with_borrow_mut(|library| {
        library.ticks += 1;
        if library.ticks.is_multiple_of(SWEEP_TICKS) {
            // An entry with a resource must stay, since it counts the changes.
            library.entries.retain(|_, entry| match entry.resource {
                Some(resource) => resource.lookup_validity(),
                None => std::mem::take(&mut entry.used),
            });
        }
    });
}

pub fn shut_down() {
    drop(LIBRARY.take());
}
