//! Decides how far around an actor bodies are mirrored: less far as there are more of them.

use glam::Vec3;
use tangible_hand::Pose;
use tangible_solver::{ActorId, BodyId, Region, World};

use super::search::{Find, Search};

/// With more bodies than the second, the margin shrinks. With fewer than the first, it grows back.
const CROWD: [usize; 2] = [32, 48];
/// The factors by which it does so in a tick.
const SHRINKING: f32 = 0.6;
const GROWTH: f32 = 1.02;
/// The least share of the usual margin.
const LEAST_SHARE: f32 = 0.05;

pub struct Lookout {
    pub actor: ActorId,
    /// Of the usual margin.
    share: f32,
    /// The boxes that were last searched.
    regions: Vec<Region>,
}

impl Lookout {
    pub fn new(actor: ActorId) -> Self {
        Self {
            actor,
            share: 1.0,
            regions: Vec::new(),
        }
    }

    pub fn is_crowded(&self) -> bool {
        self.share < 1.0
    }

    pub fn covers(&self, body: BodyId, world: &World) -> bool {
        (self.regions.iter()).any(|region| world.is_within(body, region))
    }

    /// Call it once a tick, with the mirrored bodies.
    pub fn adapt(&mut self, bodies: impl ExactSizeIterator<Item = BodyId>, world: &World) {
        let count = match bodies.len() {
            few if few < CROWD[0] => few,
            _ => (bodies
                .filter(|id| self.covers(*id, world))
                .take(CROWD[1] + 1))
            .count(),
        };
        if count > CROWD[1] {
            self.shrink();
        } else if count < CROWD[0] {
            self.share = (self.share * GROWTH).min(1.0);
        }
    }

    fn shrink(&mut self) {
        self.share = (self.share * SHRINKING).max(LEAST_SHARE);
    }

    pub fn search(&mut self, search: &mut Search, world: &World, dt: f32, found: &mut Vec<Find>) {
        while self.try_search(search, world, dt, found).is_none() {
            self.shrink();
        }
    }

    /// None if it came upon a crowd that a smaller margin may avoid.
    fn try_search(
        &mut self,
        search: &mut Search,
        world: &World,
        dt: f32,
        found: &mut Vec<Find>,
    ) -> Option<()> {
        self.regions.clear();
        let most = match self.share > LEAST_SHARE {
            true => CROWD[1],
            false => usize::MAX,
        };
        if self.is_crowded() {
            for region in world.close_regions(self.actor, self.share, dt) {
                self.regions.push(search.find(&region, most, found)?);
            }
        } else if let Some((center, bounds)) = world.region(self.actor, dt) {
            let reach = (bounds.maxs - center).max(center - bounds.mins);
            let region = Region {
                pose: Pose::from_translation(center),
                half_extents: Vec3::splat(reach.max_element()),
            };
            self.regions.push(search.find(&region, most, found)?);
        }
        Some(())
    }
}
