//! Finds the manipulator within a hand's reach, by asking the physics server from the hand's side.

use glam::Vec3;
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{
    PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    PhysicsShapeQueryParameters3D, SphereShape3D,
};
use godot::prelude::*;
use tangible_hand::HandPose;
use tangible_hand::gesture::{grasp_point, pinch_point};

use super::manipulator::GenericManipulator;
use crate::convert::{ToEngine, ToGlam};
use crate::grab::hand_state::{self, Role};
use crate::grab::registry::{self, Reach};
use crate::queries::await_shape;
use crate::tree::{alive, subtree};

/// Meters from the pinch point and from the grasp point.
const PINCH_RADIUS: f32 = 0.03;
const GRASP_RADIUS: f32 = 0.045;
/// What a hand hovers over stays in reach this much longer, so that tremor does not flicker.
const HOVER_MARGIN: f32 = 1.25;
/// Meters. One wide query now and then spares the narrow ones while nothing is near.
const SURVEY_RADIUS: f32 = 0.25;
/// Meters that the hand moves until the next survey, if none is asked for sooner.
const SURVEY_STRIDE: f32 = 0.08;
/// Meters. A physics hand that trails the tracked one by more is kept from where that reaches.
const LONGEST_TRAIL: f32 = 0.1;
/// Results of one query, and how often a full one is continued.
const PAGE: usize = 16;
const PAGES: usize = 4;
/// Meters. A wall that is further away does not count as enclosing the hand.
const ENCLOSURE_RADIUS: f32 = 2.0;

/// The two places where a hand takes hold.
#[derive(Clone, Copy)]
pub struct GrabPoints {
    pub pinch: Vec3,
    pub grasp: Vec3,
}

impl GrabPoints {
    pub fn of(hand: &HandPose) -> Self {
        Self {
            pinch: pinch_point(hand),
            grasp: grasp_point(hand),
        }
    }
}

/// A collider that a manipulator owns.
#[derive(Clone, Copy)]
struct Hit {
    manipulator: InstanceId,
    body: Rid,
    origin: Vec3,
    /// Whether it is a triangle mesh, which has no inside for a query to find.
    hollow: bool,
}

#[derive(Default)]
pub struct Sensor {
    probe: Option<Probe>,
    /// The grasp point at the latest survey. None once that is outdated.
    surveyed_at: Option<Vec3>,
    nearby: Vec<Hit>,
    found: Option<InstanceId>,
}

impl Sensor {
    pub fn look_again(&mut self) {
        self.surveyed_at = None;
    }

    /// `solved` counts too, since it rests on a surface that `tracked` may have gone through.
    pub fn find(
        &mut self,
        space: Rid,
        world_scale: f32,
        tracked: GrabPoints,
        solved: Option<GrabPoints>,
    ) -> Option<InstanceId> {
        let trail = solved.map_or(0.0, |hand| hand.grasp.distance(tracked.grasp)) / world_scale;
        let (tracked, solved) = match solved {
            Some(solved) if trail > LONGEST_TRAIL => (solved, None),
            _ => (tracked, solved.filter(|_| trail > 0.005)),
        };
        let stride = SURVEY_STRIDE * world_scale;
        let due = (self.surveyed_at).is_none_or(|at| at.distance(tracked.grasp) > stride);
        let before = self.found.take();
        if !due && self.nearby.is_empty() {
            return None;
        }

        let space = &mut PhysicsServer3D::singleton().space_get_direct_state(space)?;
        let all_points = || solved.into_iter().chain([tracked]);
        if due {
            self.surveyed_at = Some(tracked.grasp);
            let radius = SURVEY_RADIUS * world_scale;
            let hits = all_points().flat_map(|points| self.overlap(space, points.grasp, radius));
            self.nearby = hits.collect();
        }
        if self.nearby.is_empty() {
            return None;
        }

        let unit = world_scale * if before.is_some() { HOVER_MARGIN } else { 1.0 };
        let pinches = all_points().map(|points| (points.pinch, PINCH_RADIUS));
        let mut probes = pinches.chain(all_points().map(|points| (points.grasp, GRASP_RADIUS)));
        let touched =
            probes.find_map(|(center, radius)| self.nearest(space, center, radius * unit));
        let hit = touched.or_else(|| {
            let mut hollow = self.nearby.iter().copied().filter(|hit| hit.hollow);
            hollow.find(|hit| encloses(space, hit.body, tracked.pinch, world_scale))
        });
        self.found = hit.map(|hit| hit.manipulator);
        self.found
    }

    /// Between several objects, smaller spheres decide, and then the distance to their origins.
    fn nearest(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        center: Vec3,
        radius: f32,
    ) -> Option<Hit> {
        let mut hits = self.overlap(space, center, radius);
        for share in [0.6, 0.3, 0.05] {
            if hits
                .iter()
                .all(|hit| hit.manipulator == hits[0].manipulator)
            {
                break;
            }
            let closer = self.overlap(space, center, radius * share);
            if closer.is_empty() {
                break;
            }
            hits = closer;
        }
        let distance = |hit: &Hit| hit.origin.distance_squared(center);
        (hits.into_iter()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn overlap(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        center: Vec3,
        radius: f32,
    ) -> Vec<Hit> {
        let probe = self.probe.get_or_insert_with(Probe::new);
        probe.place(center, radius);

        let (mut hits, mut seen) = (Vec::new(), query_proxies());
        for _ in 0..PAGES {
            let page = probe.overlaps(space, &seen);
            for result in page.iter_shared() {
                // A mesh is reported once for each triangle.
                if let Some(body) = field::<Rid>(&result, "rid").filter(|b| !seen.contains(b)) {
                    seen.push(body);
                    hits.extend(claimed(&result, body));
                }
            }
            if page.len() < PAGE {
                break;
            }
        }
        hits
    }
}

/// A sphere query that is kept between uses.
struct Probe {
    sphere: Gd<SphereShape3D>,
    radius: f32,
    query: Gd<PhysicsShapeQueryParameters3D>,
    /// What `query` leaves out. Handing Godot the list costs more than a query that finds nothing.
    excluded: Vec<Rid>,
}

impl Probe {
    fn new() -> Self {
        let sphere = SphereShape3D::new_gd();
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        await_shape(sphere.get_rid());
        query.set_shape(&sphere);
        query.set_collide_with_areas(true);
        Self {
            radius: sphere.get_radius(),
            sphere,
            query,
            excluded: Vec::new(),
        }
    }

    fn place(&mut self, center: Vec3, radius: f32) {
        if std::mem::replace(&mut self.radius, radius) != radius {
            self.sphere.set_radius(radius);
            await_shape(self.sphere.get_rid());
        }
        (self.query).set_transform(Transform3D::IDENTITY.translated(center.godot()));
    }

    /// At most [`PAGE`] results.
    fn overlaps(
        &mut self,
        space: &mut Gd<PhysicsDirectSpaceState3D>,
        excluded: &[Rid],
    ) -> Array<VarDictionary> {
        if self.excluded != excluded {
            self.excluded = excluded.to_vec();
            self.query.set_exclude(&Array::from(excluded));
        }
        let query = space.intersect_shape_ex(&self.query);
        query.max_results(PAGE as i32).done()
    }
}

fn field<T: FromGodot>(result: &VarDictionary, key: &str) -> Option<T> {
    result.get(key)?.try_to().ok()
}

/// The bodies by which queries see the physics hands.
fn query_proxies() -> Vec<Rid> {
    let mut query_proxies = Vec::new();
    hand_state::with_all(|present| {
        for entry in present {
            if let Role::Physical(hand) = &entry.role {
                query_proxies.extend_from_slice(&hand.query_proxies);
            }
        }
    });
    query_proxies
}

fn claimed(result: &VarDictionary, body: Rid) -> Option<Hit> {
    let collider: Gd<Node3D> = field(result, "collider")?;
    let manipulator = registry::owner(&collider.clone().upcast(), Reach::Near)?;
    let is_area = collider.is_class("Area3D");
    if is_area {
        // An area stands in for a missing body. Beside one, it is a trigger of some other size.
        let target: Gd<Node> = alive(alive::<GenericManipulator>(manipulator)?.bind().claimed?)?;
        let has_body = || {
            subtree(&target, |_| true)
                .iter()
                .any(|n| n.is_class("PhysicsBody3D"))
        };
        if target.instance_id() != collider.instance_id() && has_body() {
            return None;
        }
    }
    let server = PhysicsServer3D::singleton();
    let shape: i32 = field(result, "shape")?;
    Some(Hit {
        manipulator,
        body,
        origin: collider.get_global_position().glam(),
        hollow: !is_area
            && server.shape_get_type(server.body_get_shape(body, shape))
                == ShapeType::CONCAVE_POLYGON,
    })
}

/// Whether, in each of four directions, the first face of `body` is seen from behind.
fn encloses(
    space: &mut Gd<PhysicsDirectSpaceState3D>,
    body: Rid,
    point: Vec3,
    world_scale: f32,
) -> bool {
    let mut query = PhysicsRayQueryParameters3D::new_gd();
    query.set_hit_back_faces(false);
    let mut others = Array::from(query_proxies().as_slice());
    let mut front_face = |from: Vec3, to: Vec3| {
        query.set_from(from.godot());
        query.set_to(to.godot());
        for _ in 0..PAGE {
            query.set_exclude(&others);
            let result = space.intersect_ray(&query);
            match field::<Rid>(&result, "rid")? {
                hit if hit == body => return field(&result, "position").map(Vector3::glam),
                other => others.push(other),
            }
        }
        None
    };
    // Roughly a tetrahedron, askew so that a box's center does not look at its corners.
    let directions = [[5., 6., 7.], [7., -5., -6.], [-6., 7., -5.], [-5., -7., 6.]];
    directions.into_iter().all(|direction| {
        let outside = point + Vec3::from(direction).normalize() * ENCLOSURE_RADIUS * world_scale;
        let clear = front_face(point, outside).map_or(outside, |face| point.lerp(face, 0.99));
        front_face(clear, point).is_some()
    })
}
