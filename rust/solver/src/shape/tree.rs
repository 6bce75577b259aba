//! A tree over a mesh's triangles, whose searches do not cost more as the triangles get smaller.
//!
//! Each node is a disc that lies along its piece of the surface. Unlike a box along the axes, that
//! is as thin as the piece is flat, however it is tilted, so a search can rule it out whole.

use glam::Vec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::{Segment, Shape as Geometry, TriMesh, Triangle};
use tangible_hand::Pose;

use super::nearest::nearest_on_triangle;

const LEAF_TRIANGLES: usize = 2;
/// Meters. Distances that differ by less are the same.
const SAME: f32 = 1e-5;
/// A bump is overlooked while it is lower than this share of the way that a ball has to go to it,
/// and than the ball's radius.
const OVERLOOKED: f32 = 0.25;
/// A ball that is clear of the mesh settles for a point that is further by this share of its gap.
const ROUGHLY: f32 = 0.03;
/// Of two directions with a greater cosine, a ball needs only the nearer triangle.
const SAME_SIDE: f32 = 0.87;

#[derive(Clone, Copy)]
struct Node {
    center: Vec3,
    normal: Vec3,
    half_thickness: f32,
    radius: f32,
    /// The first of its two children, or for a leaf its first place in [`Tree::order`].
    first: u32,
    /// Zero unless it is a leaf.
    triangles: u32,
}

#[derive(Clone)]
pub(crate) struct Tree {
    nodes: Vec<Node>,
    order: Vec<u32>,
}

/// The nearest points of a mesh and of something else.
#[derive(Clone, Copy)]
pub(crate) struct Nearest {
    pub triangle: u32,
    pub on_mesh: Vec3,
    /// From the mesh to the other. Zero where they cross.
    pub normal: Vec3,
    pub distance: f32,
}

impl Nearest {
    fn new(triangle: u32, [on_mesh, other]: [Vec3; 2]) -> Self {
        let (normal, distance) = (other - on_mesh).normalize_and_length();
        Self {
            triangle,
            on_mesh,
            normal: if distance > 0.0 { normal } else { Vec3::ZERO },
            distance,
        }
    }
}

impl Node {
    fn around(triangles: &[(Triangle, u32)]) -> Self {
        let (mut area, mut low, mut high) = (Vec3::ZERO, Vec3::MAX, Vec3::MIN);
        for (Triangle { a, b, c }, _) in triangles {
            let own = (*b - *a).cross(*c - *a);
            area += own * 1.0_f32.copysign(own.dot(area));
            (low, high) = (low.min(a.min(b.min(*c))), high.max(a.max(b.max(*c))));
        }
        let (middle, normal) = (low.midpoint(high), area.normalize_or(Vec3::Y));
        let (mut bottom, mut top, mut widest) = (f32::MAX, f32::MIN, 0.0_f32);
        for corner in triangles.iter().flat_map(|(t, _)| [t.a, t.b, t.c]) {
            let height = (corner - middle).dot(normal);
            (bottom, top) = (bottom.min(height), top.max(height));
            widest = widest.max((corner - middle - normal * height).length_squared());
        }
        Self {
            center: middle + normal * bottom.midpoint(top),
            normal,
            half_thickness: (top - bottom) / 2.0,
            radius: widest.sqrt(),
            first: 0,
            triangles: 0,
        }
    }

    fn size(&self) -> f32 {
        self.radius + self.half_thickness
    }

    /// At least, for something this high over the disc's middle and this far along it.
    #[inline]
    fn distance(&self, height: f32, aside: f32) -> f32 {
        let above = (height - self.half_thickness).max(0.0);
        let beside = (aside - self.radius).max(0.0);
        (above * above + beside * beside).sqrt()
    }

    #[inline]
    fn distance_to_point(&self, point: Vec3) -> f32 {
        let offset = point - self.center;
        let height = offset.dot(self.normal);
        self.distance(height.abs(), (offset - self.normal * height).length())
    }

    /// How far it reaches from its center in a direction.
    #[inline]
    fn extent(&self, direction: Vec3) -> f32 {
        self.half_thickness * self.normal.dot(direction).abs()
            + self.radius * self.normal.cross(direction).length()
    }

    /// At least. The first bound suits a large disc, and the second a small one.
    #[inline]
    fn distance_to_segment(&self, segment: &Segment) -> f32 {
        let (a, b) = (segment.a - self.center, segment.b - self.center);
        let (low, high) = (a.dot(self.normal), b.dot(self.normal));
        let along = -a.dot(b - a) / (b - a).length_squared().max(1e-12);
        let (direction, length) = a.lerp(b, along.clamp(0.0, 1.0)).normalize_and_length();
        let height = low.min(high).max(-low.max(high));
        (height - self.half_thickness).max(length - self.extent(direction))
    }

    /// How far it stands out of the plane through a nearest point, at most.
    #[inline]
    fn height_over(&self, plane: &Nearest) -> f32 {
        (self.center - plane.on_mesh).dot(plane.normal) + self.extent(plane.normal)
    }
}

impl Tree {
    pub fn new(mesh: &TriMesh) -> Self {
        let mut triangles: Vec<_> = mesh.triangles().zip(0..).collect();
        let mut nodes = vec![Node::around(&triangles)];
        let mut waiting = vec![(0, 0..triangles.len())];
        while let Some((node, range)) = waiting.pop() {
            let own = &mut triangles[range.clone()];
            if own.len() <= LEAF_TRIANGLES {
                (nodes[node].first, nodes[node].triangles) = (range.start as u32, own.len() as u32);
                continue;
            }
            let place = |(t, _): &(Triangle, u32)| t.a + t.b + t.c;
            let (low, high) = (own.iter().map(place))
                .fold((Vec3::MAX, Vec3::MIN), |(a, b), at| (a.min(at), b.max(at)));
            let (axis, half) = ((high - low).max_position(), own.len() / 2);
            own.select_nth_unstable_by(half, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
            let (first, middle) = (nodes.len(), range.start + half);
            nodes[node].first = first as u32;
            nodes.extend([Node::around(&own[..half]), Node::around(&own[half..])]);
            waiting.extend([(first, range.start..middle), (first + 1, middle..range.end)]);
        }
        let order = triangles.into_iter().map(|(_, index)| index).collect();
        Self { nodes, order }
    }

    fn triangles_of(&self, node: &Node) -> &[u32] {
        match node.triangles {
            0 => &[],
            count => &self.order[node.first as usize..][..count as usize],
        }
    }

    fn children(&self, node: &Node) -> [&Node; 2] {
        let first = node.first as usize;
        [&self.nodes[first], &self.nodes[first + 1]]
    }

    /// Visits the nearer child first. `enters` is given a node and its distance.
    fn walk<S>(
        &self,
        (node, distance): (&Node, f32),
        state: &mut S,
        distance_of: &impl Fn(&Node) -> f32,
        enters: &impl Fn(&S, &Node, f32) -> bool,
        visit: &impl Fn(&mut S, u32),
    ) {
        if !enters(state, node, distance) {
            return;
        }
        if node.triangles > 0 {
            return (self.triangles_of(node).iter()).for_each(|triangle| visit(state, *triangle));
        }
        let [a, b] = self.children(node);
        let (a, b) = ((a, distance_of(a)), (b, distance_of(b)));
        let (near, far) = if a.1 <= b.1 { (a, b) } else { (b, a) };
        self.walk(near, state, distance_of, enters, visit);
        self.walk(far, state, distance_of, enters, visit);
    }

    /// The triangles that may be within `range` of the segment. None if they are more than `most`.
    pub fn few_near(&self, segment: &Segment, range: f32, most: usize) -> Option<Vec<u32>> {
        let mut found = Vec::new();
        self.walk(
            (&self.nodes[0], 0.0),
            &mut found,
            &|node| node.distance_to_segment(segment),
            &|found, _, distance| distance <= range && found.len() <= most,
            &|found, triangle| found.push(triangle),
        );
        (found.len() <= most).then_some(found)
    }

    /// None beyond `range`. It settles for any point within `enough`.
    pub fn nearest(
        &self,
        mesh: &TriMesh,
        segment: &Segment,
        [enough, range]: [f32; 2],
    ) -> Option<Nearest> {
        let mut best = None;
        let limit = |best: &Option<Nearest>| best.map_or(range, |best| best.distance - SAME);
        self.walk(
            (&self.nodes[0], 0.0),
            &mut best,
            &|node| node.distance_to_segment(segment),
            &|best, _, distance| {
                distance <= limit(best) && (best.is_none() || limit(best) > enough)
            },
            &|best, triangle| {
                let points = nearest_on_triangle(&mesh.triangle(triangle), segment);
                let found = Nearest::new(triangle, points);
                if found.distance <= limit(best) {
                    *best = Some(found);
                }
            },
        );
        best
    }

    /// The triangles that can stop a ball within `range` of its center: the nearest on each side.
    /// What lies behind the plane through a nearer point is out of the ball's reach.
    pub fn around_ball(
        &self,
        mesh: &TriMesh,
        (center, radius): (Vec3, f32),
        range: f32,
        found: &mut Vec<Nearest>,
    ) {
        let is_behind = |plane: &Nearest, height: f32, distance: f32| {
            let rough = ROUGHLY * (plane.distance - radius).max(0.0);
            height < SAME + rough + (OVERLOOKED * (distance - plane.distance)).clamp(0.0, radius)
        };
        let hides = |near: &Nearest, far: &Nearest| {
            let height = (far.on_mesh - near.on_mesh).dot(near.normal);
            near.distance <= far.distance
                && (near.normal.dot(far.normal) > SAME_SIDE
                    || is_behind(near, height, far.distance))
        };
        found.clear();
        self.walk(
            (&self.nodes[0], 0.0),
            found,
            &|node| node.distance_to_point(center),
            &|found, node, distance| {
                distance <= range
                    && !(found.iter()).any(|near| is_behind(near, node.height_over(near), distance))
            },
            &|found, triangle| {
                let on_mesh = mesh.triangle(triangle).project_local_point(center, true);
                let new = Nearest::new(triangle, [on_mesh.point, center]);
                if new.distance <= range && !found.iter().any(|near| hides(near, &new)) {
                    found.retain(|far| !hides(&new, far));
                    found.push(new);
                }
            },
        );
    }

    /// The triangles within `range` of a convex shape. If they are many, the surface is cut into
    /// `most` pieces, which are smallest where the shape is nearest, and one stands for each.
    pub fn around_convex(
        &self,
        (pose, shape): (&Pose, &dyn Geometry),
        range: f32,
        most: usize,
    ) -> Vec<u32> {
        let to_center = |node: &Node| shape.distance_to_point(pose, node.center, true);
        let gap = |node: &Node| {
            let apart = |side: Vec3| {
                let lowest = shape.as_support_map()?.support_point(pose, -side);
                Some((lowest - node.center).dot(side) - node.half_thickness)
            };
            let sides = [node.normal, -node.normal].into_iter().filter_map(apart);
            sides.fold((to_center(node) - node.size()).max(0.0), f32::max)
        };
        let ball = shape.compute_bounding_sphere(pose);
        let mut pieces = vec![(&self.nodes[0], 0.0)];
        while pieces.len() < most {
            let coarseness = |(node, gap): (&Node, f32)| node.size() / (gap + 0.1 * ball.radius());
            let Some(coarsest) = (0..pieces.len())
                .filter(|piece| pieces[*piece].0.triangles == 0)
                .max_by(|a, b| coarseness(pieces[*a]).total_cmp(&coarseness(pieces[*b])))
            else {
                break;
            };
            let children = self.children(pieces.swap_remove(coarsest).0);
            let children = children.into_iter().map(|child| (child, gap(child)));
            pieces.extend(children.filter(|(_, gap)| *gap <= range));
        }
        // Of equally near ones, the outer gives the wider stance.
        let rank = |node: &Node| to_center(node) - 0.01 * node.center.distance(ball.center());
        let mut found = Vec::new();
        for (mut node, _) in pieces {
            let count = if node.triangles > 0 { usize::MAX } else { 1 };
            while node.triangles == 0 {
                let [a, b] = self.children(node);
                node = if rank(a) <= rank(b) { a } else { b };
            }
            found.extend(self.triangles_of(node).iter().take(count));
        }
        found
    }
}
