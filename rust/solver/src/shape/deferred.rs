//! Shapes that take long to build, and so are built only where an actor comes, or on another thread.

use std::fmt;
use std::sync::OnceLock;

use glam::{Mat3, Vec3, Vec3A};
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::{Ray, RayCast};
use rapier3d::parry::shape::Triangle;

use super::Shape;
use super::mesh::corners_of;

/// The triangles that are worth building within a tick. Each takes about a microsecond.
const PATCH: usize = 200;
/// The corners of 32 triangles. Meshes list neighbors together, so such a block is small.
const BLOCK: usize = 3 * 32;
/// Meters around what must be covered: the most that a patch takes in, and the least.
const MARGINS: [f32; 2] = [0.32, 0.02];

/// Corners that are only borrowed from the engine, since to copy a level's takes milliseconds.
pub type Points = Box<dyn AsRef<[Vec3]> + Send + Sync>;

pub(crate) struct Deferred {
    points: Points,
    is_hull: bool,
    stretch: Mat3,
    /// Around each block of points, and around them all.
    bounds: OnceLock<(Vec<Aabb>, Aabb)>,
    whole: OnceLock<Option<Shape>>,
}

impl fmt::Debug for Deferred {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(to, "Deferred({} points)", self.points().len())
    }
}

fn bounds_of(points: &[Vec3], stretch: Mat3) -> Aabb {
    let most = Vec3A::splat(1e6);
    let (mut low, mut high) = (most, -most);
    for point in points {
        // In this order, NaN is passed over.
        let point = Vec3A::from(*point);
        low = Vec3A::select(point.cmplt(low), point, low);
        high = Vec3A::select(point.cmpgt(high), point, high);
    }
    let (low, high) = (Vec3::from(low.max(-most)), Vec3::from(high.min(most)));
    let half = stretch.abs() * (high - low).max(Vec3::ZERO) / 2.0;
    Aabb::from_half_extents(stretch * low.midpoint(high), half)
}

impl Deferred {
    pub fn new(points: Points, is_hull: bool, stretch: Mat3) -> Self {
        Self {
            points,
            is_hull,
            stretch,
            bounds: OnceLock::new(),
            whole: OnceLock::new(),
        }
    }

    fn points(&self) -> &[Vec3] {
        (*self.points).as_ref()
    }

    fn measured(&self) -> &(Vec<Aabb>, Aabb) {
        self.bounds.get_or_init(|| {
            let blocks = self.points().chunks(BLOCK);
            let blocks: Vec<_> = blocks.map(|block| bounds_of(block, self.stretch)).collect();
            let all = blocks.iter().copied().reduce(|a, b| a.merged(&b));
            (blocks, all.unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ZERO)))
        })
    }

    pub fn bounds(&self) -> Aabb {
        self.measured().1
    }

    /// Whether it is too large to build within a tick.
    pub fn is_large(&self) -> bool {
        !self.is_hull && self.points().len() > 3 * PATCH
    }

    pub fn is_built(&self) -> bool {
        self.whole.get().is_some()
    }

    /// Builds it, or waits for the thread that does.
    pub fn whole(&self) -> Option<&Shape> {
        let build = || match self.is_hull {
            true => Shape::convex(self.points(), self.stretch),
            false => Shape::triangles(self.points(), self.stretch),
        };
        self.measured();
        self.whole.get_or_init(build).as_ref()
    }

    fn faces_in(&self, is_wanted: impl Fn(&Aabb) -> bool) -> impl Iterator<Item = &[Vec3]> {
        let blocks = self.points().chunks(BLOCK).zip(&self.measured().0);
        let wanted = blocks.filter(move |(_, bounds)| is_wanted(bounds));
        wanted.flat_map(|(block, _)| block.chunks_exact(3))
    }

    /// The triangles in `zones` and as far around as is cheap, and the meters of that margin.
    pub fn patch(&self, zones: &[Aabb]) -> (Option<Shape>, f32) {
        let is_within = |bounds: &Aabb, margin: f32| {
            let bounds = bounds.loosened(margin);
            zones.iter().any(|zone| zone.intersects(&bounds))
        };
        let [mut margin, least] = MARGINS;
        let mut faces: Vec<_> = self
            .faces_in(|block| is_within(block, MARGINS[0]))
            .map(|face| (face, bounds_of(face, self.stretch)))
            .collect();
        loop {
            faces.retain(|(_, bounds)| is_within(bounds, margin));
            if faces.len() <= PATCH || margin <= least {
                break;
            }
            margin /= 2.0;
        }
        let corners: Vec<_> = faces.iter().flat_map(|(face, _)| *face).copied().collect();
        (Shape::triangles(&corners, self.stretch), margin)
    }

    /// Whether the first triangle that a ray meets turns its back on it.
    pub fn shows_back_to(&self, ray: &Ray) -> bool {
        let is_met = |block: &Aabb| block.loosened(1e-4).intersects_local_ray(ray, f32::MAX);
        let hits = self.faces_in(is_met).filter_map(|face| {
            let triangle = Triangle::from(corners_of(face, self.stretch));
            let distance = triangle.cast_local_ray(ray, f32::MAX, false)?;
            Some((distance, triangle.scaled_normal().dot(ray.dir) > 0.0))
        });
        let first = hits.min_by(|a, b| a.0.total_cmp(&b.0));
        first.is_some_and(|(_, is_back)| is_back)
    }
}
