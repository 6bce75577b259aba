//! Bodies that joints tie together, and how they are tied to the world.

use glam::Vec3;

use super::linkage::ties;
use super::{BodyId, Freedom, Linkage, ProxyBody, World};

/// An assembly with this many bodies that swing freely is a rope or a net, wherever its ends are tied.
const ROPE_LINKS: usize = 5;
/// The meters by which a pivot must be above the hand. A shorter pendulum is a lever or a knocker.
const SHORTEST_PENDULUM: f32 = 0.5;
/// The same for a hinge that has limits, as levers and hatches do.
const SHORTEST_LIMITED_PENDULUM: f32 = 1.2;
/// The cosine of the widest angle between straight up and the way from the hand to the pivots.
const PLUMB: f32 = 0.85;

/// The meters below a joint at which a body counts as hanging. None if it cannot swing there.
fn shortest_pendulum(body: &ProxyBody, linkage: &Linkage, up: Vec3) -> Option<f32> {
    let frame = body.pose.rotation * linkage.frame.rotation;
    let mut swings = (0..3)
        .filter(|axis| (frame * Vec3::AXES[*axis]).dot(up).abs() < PLUMB)
        .map(|axis| linkage.axes[3 + axis])
        .filter(|freedom| *freedom != Freedom::Locked);
    Some(match (swings.next()?, swings.next()) {
        (Freedom::Limited(_), None) => SHORTEST_LIMITED_PENDULUM,
        _ => SHORTEST_PENDULUM,
    })
}

impl World {
    /// The body, and all that are jointed to it directly or through others.
    pub fn assembly(&self, id: BodyId) -> Vec<BodyId> {
        let mut pairs: Vec<_> = ties(&self.proxies).collect();
        let (mut assembly, mut next) = (vec![id], 0);
        while let Some(body) = assembly.get(next).copied() {
            for other in pairs.extract_if(.., |pair| pair.contains(&body)).flatten() {
                if !assembly.contains(&other) {
                    assembly.push(other);
                }
            }
            next += 1;
        }
        assembly
    }

    /// The linkages that tie these bodies to what cannot be moved, each with its body.
    pub(super) fn anchors<'a>(
        &'a self,
        assembly: &'a [BodyId],
    ) -> impl Iterator<Item = (&'a ProxyBody, &'a Linkage)> {
        let bodies = assembly.iter().filter_map(|id| self.proxies.get(id));
        bodies
            .flat_map(|body| body.linkages.iter().map(move |linkage| (body, linkage)))
            .filter(|(_, linkage)| linkage.other.is_none())
    }

    /// Whether a body hangs as a rope or a trapeze does, for a hand at `grip`. A door, a drawer and
    /// a lever do not.
    pub(super) fn hangs(&self, id: BodyId, grip: Vec3, up: Vec3) -> bool {
        let assembly = self.assembly(id);
        let bodies = assembly.iter().filter_map(|id| self.proxies.get(id));
        let is_link = |body: &&ProxyBody| {
            let mut linkages = body.linkages.iter();
            linkages.any(|linkage| shortest_pendulum(body, linkage, up) == Some(SHORTEST_PENDULUM))
        };
        if bodies.filter(is_link).count() >= ROPE_LINKS {
            return true;
        }
        let mut to_pivots = Vec3::ZERO;
        for (body, linkage) in self.anchors(&assembly) {
            let frame = body.pose * linkage.frame;
            let Some(least) = shortest_pendulum(body, linkage, up) else {
                return false;
            };
            if (frame.translation - grip).dot(up) < least {
                return false;
            }
            to_pivots += frame.translation - grip;
        }
        to_pivots.dot(up) >= PLUMB * to_pivots.length()
    }

    /// The meters from a point to the nearest joint of a body. None if it has none.
    pub(super) fn distance_to_pivot(&self, id: BodyId, point: Vec3) -> Option<f32> {
        let pivots = self.proxies.iter().flat_map(|(owner, body)| {
            let linkages = body.linkages.iter();
            linkages
                .filter(move |linkage| *owner == id || linkage.other == Some(id))
                .map(|linkage| body.pose * linkage.frame.translation)
        });
        pivots.map(|pivot| pivot.distance(point)).reduce(f32::min)
    }
}
