//! Asks Godot's space which bodies lie in a region.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::classes::{
    BoxShape3D, PhysicsDirectSpaceState3D, PhysicsServer3D, PhysicsShapeQueryParameters3D,
    SoftBody3D,
};
use godot::prelude::*;
use tangible_solver::Region;

use super::visitor::Visitor;
use crate::convert::ToEngine;

/// Jolt gives a result for each triangle, so a full page is followed by another without its bodies.
const PAGE: usize = 16;
/// More pages wait for the next tick.
const MOST_PAGES: usize = 32;
/// Resizing a shape is slow, so the query's boxes come in four sizes to each doubling: those in
/// which this many of an `f32`'s last bits are zero.
const SPARE_BITS: u32 = 21;
const MOST_BOXES: usize = 512;

/// A body, and its node if it has one.
pub type Find = (Rid, Option<InstanceId>);

pub struct Search {
    pub space: Rid,
    pub is_jolt: bool,
    state: Option<Gd<PhysicsDirectSpaceState3D>>,
    query: Gd<PhysicsShapeQueryParameters3D>,
    /// The same, as the call takes it. Otherwise each call would cast it.
    argument: Option<Gd<PhysicsShapeQueryParameters3D>>,
    boxes: BTreeMap<[u32; 3], (Gd<BoxShape3D>, Rid)>,
    /// The key of the box that `query` has, and its mask.
    size: Option<[u32; 3]>,
    mask: Option<u32>,
    /// What `query` excludes.
    excluded: Vec<Rid>,
    keys: [Variant; 2],
}

impl Search {
    pub fn new(space: Rid) -> Self {
        let state = PhysicsServer3D::singleton().space_get_direct_state(space);
        let query = PhysicsShapeQueryParameters3D::new_gd();
        Self {
            space,
            is_jolt: state.is_some_and(|state| state.get_class().begins_with("Jolt")),
            state: None,
            argument: Some(query.clone()),
            query,
            boxes: BTreeMap::new(),
            size: None,
            mask: None,
            excluded: Vec::new(),
            keys: ["rid", "collider_id"].map(|key| key.to_variant()),
        }
    }

    /// Leaving out the `known` bodies makes the usual answer empty, and so cheap.
    ///
    /// All layers are searched, since a body that no actor touches may still stop one that it
    /// pushes. Only the query proxies' layers are skipped, unless they are `wanted`.
    pub fn begin(&mut self, known: impl Iterator<Item = Rid>, visitors: &[Visitor], wanted: u32) {
        let proxy_layers = visitors
            .iter()
            .fold(0, |layers, visitor| layers | visitor.needs.collision_layer);
        let mask = !proxy_layers | wanted;
        let seen = visitors
            .iter()
            .filter(|visitor| visitor.needs.collision_layer & mask != 0);
        let excluded: Vec<Rid> = known
            .chain(seen.flat_map(|visitor| visitor.query_proxies.iter().copied()))
            .collect();
        if excluded != self.excluded {
            self.excluded = excluded;
            self.exclude();
        }
        if self.mask.replace(mask) != Some(mask) {
            self.query.set_collision_mask(mask);
        }
        self.state = PhysicsServer3D::singleton().space_get_direct_state(self.space);
    }

    fn exclude(&mut self) {
        (self.query).set_exclude(&self.excluded.iter().copied().collect());
    }

    /// Aims the query at a box that holds `region`, and returns that.
    fn aim(&mut self, region: &Region) -> Region {
        let wanted = region.half_extents.to_array();
        let size = wanted.map(|half| {
            half.clamp(1e-3, 1e4)
                .to_bits()
                .next_multiple_of(1 << SPARE_BITS)
        });
        let half_extents = Vec3::from_array(size.map(f32::from_bits));
        let query = &mut *self.query;
        if self.size.replace(size) != Some(size) {
            if self.boxes.len() > MOST_BOXES {
                self.boxes.clear();
            }
            let (_, shape) = self.boxes.entry(size).or_insert_with(|| {
                let mut shape = BoxShape3D::new_gd();
                shape.set_size((2.0 * half_extents).godot());
                shape.set_margin(0.0);
                let rid = shape.get_rid();
                (shape, rid)
            });
            query.set_shape_rid(*shape);
        }
        query.set_transform(region.pose.godot());
        Region {
            half_extents,
            ..*region
        }
    }

    /// Jolt skips triangles that face away from the region's center. Returns the box that was
    /// searched, which holds `region`. If that has more than `most` bodies, it finds none.
    pub fn find(&mut self, region: &Region, most: usize, found: &mut Vec<Find>) -> Option<Region> {
        if !(region.half_extents.is_finite() && region.pose.is_finite()) {
            return Some(*region);
        }
        let (searched, before) = (self.aim(region), (found.len(), self.excluded.len()));
        for _ in 0..MOST_PAGES {
            let Some(state) = &mut self.state else { break };
            let hits = state
                .intersect_shape_ex(godot::meta::ref_to_arg(&self.argument))
                .max_results(PAGE as i32)
                .done();
            let mut page = Vec::new();
            for hit in hits.iter_shared() {
                let [rid, node] = self.keys.each_ref().map(|key| hit.get_or_nil(key));
                let Some(rid) = rid.try_to::<Rid>().ok().filter(|rid| !page.contains(rid)) else {
                    continue;
                };
                let node = node.try_to::<i64>().ok().and_then(InstanceId::try_from_i64);
                page.push(rid);
                if node.is_none_or(|node| Gd::<SoftBody3D>::try_from_instance_id(node).is_err()) {
                    found.push((rid, node));
                }
            }
            if hits.len() < PAGE {
                break;
            }
            if found.len() - before.0 > most {
                found.truncate(before.0);
                self.excluded.truncate(before.1);
                self.exclude();
                return None;
            }
            self.excluded.extend(page);
            self.exclude();
        }
        Some(searched)
    }
}
