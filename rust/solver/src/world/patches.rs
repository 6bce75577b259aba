//! Gives bodies those parts of their deferred shapes that the actors are near.
//!
//! A level takes many frames to build, on another thread. Until then, the triangles around the
//! actors stand in for it.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::Ray;
use tangible_hand::Pose;

use super::{Part, ProxyBody, World};
use crate::shape::Deferred;

/// A part that is not built yet.
pub(crate) struct Pending {
    shape: Arc<Deferred>,
    /// In the body's frame, as are `bounds`.
    pose: Pose,
    bounds: Aabb,
    patch: Option<Part>,
    /// Where `patch` has every triangle, in the shape's frame.
    covered: Vec<Aabb>,
}

impl Pending {
    pub fn of(part: &Part) -> Option<Self> {
        Some(Self {
            shape: part.shape.2.clone()?,
            pose: part.pose,
            bounds: part.bounds,
            patch: None,
            covered: Vec::new(),
        })
    }

    /// `zones` are in the solver's space. Returns whether the patch is a new one.
    fn cover(&mut self, body: &Pose, zones: &[Aabb]) -> bool {
        let (to_shape, bounds) = ((*body * self.pose).inverse(), self.shape.bounds());
        let zones = zones.iter().map(|zone| zone.transform_by(&to_shape));
        let zones: Vec<_> = zones.filter(|zone| zone.intersects(&bounds)).collect();
        let is_covered = |zone| self.covered.iter().any(|known| known.contains(zone));
        if zones.iter().all(is_covered) {
            return false;
        }
        let (patch, margin) = self.shape.patch(&zones);
        self.covered = zones.iter().map(|zone| zone.loosened(margin)).collect();
        let patch = patch.map(|patch| Part::new(patch, self.pose));
        std::mem::replace(&mut self.patch, patch).is_some() || self.patch.is_some()
    }
}

impl ProxyBody {
    /// Returns whether its parts have changed. The patches are the last of them. A dynamic body is
    /// built whole, wherever it is.
    pub(super) fn build_parts(&mut self, regions: &[Aabb], zones: &[Aabb]) -> bool {
        let (to_body, is_dynamic) = (self.pose.inverse(), self.is_dynamic());
        let regions: Vec<_> = regions.iter().map(|r| r.transform_by(&to_body)).collect();
        let patches = self.pending.iter().filter(|part| part.patch.is_some());
        let built = self.parts.len() - patches.count();
        let (mut finished, mut changed) = (Vec::new(), false);
        self.pending.retain_mut(|part| {
            if !is_dynamic && !regions.iter().any(|near| near.intersects(&part.bounds)) {
                return true;
            }
            if part.shape.is_large() && !part.shape.is_built() && !is_dynamic {
                changed |= part.cover(&self.pose, zones);
                return true;
            }
            let whole = part.shape.whole().cloned();
            finished.extend(whole.map(|whole| Part::new(whole, part.pose)));
            changed |= part.patch.is_some();
            false
        });
        if changed {
            self.parts.truncate(built);
            (self.parts).extend(self.pending.iter().filter_map(|part| part.patch.clone()));
        }
        self.parts.splice(built..built, finished);
        changed
    }

    /// Whether a mesh that is not built yet has its back to all these rays from a point.
    pub(super) fn is_pending_around(&self, point: Vec3, directions: &[Vec3]) -> bool {
        let mut meshes = self.pending.iter().filter(|part| part.shape.is_large());
        meshes.any(|part| {
            let origin = (self.pose * part.pose).inverse_transform_point(point);
            part.shape.bounds().contains_local_point(origin)
                && (directions.iter()).all(|way| part.shape.shows_back_to(&Ray::new(origin, *way)))
        })
    }
}

impl World {
    /// Call it once a tick, after the bodies have been observed.
    pub fn build_parts(&mut self, dt: f32) {
        if self.proxies.values().all(|body| body.pending.is_empty()) {
            return;
        }
        let actors = self.actors.values().filter(|actor| actor.aimed);
        let loose = self.proxies.values().filter(|body| body.is_dynamic());
        let zones: Vec<_> = actors
            .filter_map(|actor| actor.way_to_ghost(dt))
            .chain(loose.map(|body| body.bounds))
            .collect();
        let regions = self.actor_ids().filter_map(|id| self.region(id, dt));
        let regions: Vec<_> = regions
            .map(|(_, region)| region.translated(-self.origin))
            .chain(zones.iter().copied())
            .collect();
        for body in self.proxies.values_mut() {
            if !body.pending.is_empty() && body.build_parts(&regions, &zones) {
                body.remove(&mut self.rapier);
            }
        }
    }
}
