//! An actor's contacts, and when its contact with another thing starts and ends.

use glam::Vec3;

use crate::{ActorId, BodyId};

/// An index into an actor's bones.
pub type BoneId = usize;

/// What an actor touches or holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Other {
    Body(BodyId),
    Bone(ActorId, BoneId),
}

impl Other {
    pub fn body(self) -> Option<BodyId> {
        match self {
            Self::Body(body) => Some(body),
            Self::Bone(..) => None,
        }
    }

    /// The same for all bones of one actor.
    pub fn whole(self) -> Self {
        match self {
            Self::Body(_) => self,
            Self::Bone(actor, _) => Self::Bone(actor, 0),
        }
    }
}

/// A collider of an actor on, or within a few millimeters of, something else.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub other: Other,
    /// Index into the actor's capsules.
    pub capsule: usize,
    /// World space.
    pub point: Vec3,
    /// Out of the other, towards the actor.
    pub normal: Vec3,
    /// Meters before the step; negative in overlap.
    pub distance: f32,
    /// N s along the normal, in this tick.
    pub impulse: f32,
    /// m/s at which the two approached before the step.
    pub speed: f32,
}

impl Contact {
    pub fn is_touching(&self) -> bool {
        self.impulse > 0.0 || self.distance < 5e-4
    }

    /// None for a contact with another actor.
    pub fn body(&self) -> Option<BodyId> {
        self.other.body()
    }

    pub fn is_with(&self, body: BodyId) -> bool {
        self.other == Other::Body(body) || self.other == body.as_other()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum ContactChange<K> {
    /// With the hardest contact, which is given the impulse of all.
    Started(K, Contact),
    Ended(K),
}

/// Turns each tick's contacts into one start and one end for each key, such as a body.
pub struct ContactTracker<K> {
    /// Seconds without a contact after which it has ended.
    linger: f32,
    /// With the seconds since each was in contact.
    open: Vec<(K, f32)>,
}

impl<K: Copy + PartialEq> ContactTracker<K> {
    pub fn new(linger: f32) -> Self {
        Self {
            linger,
            open: Vec::new(),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = K> {
        self.open.iter().map(|(key, _)| *key)
    }

    /// Whether one that is open was not found in the last update.
    pub fn is_lingering(&self) -> bool {
        self.open.iter().any(|(_, idle)| *idle > 0.0)
    }

    /// Only a touch starts a contact, but nearness keeps it open. That with `kept` does not end.
    pub fn update<'a>(
        &mut self,
        contacts: impl Iterator<Item = (K, &'a Contact)> + Clone,
        kept: Option<K>,
        dt: f32,
    ) -> Vec<ContactChange<K>> {
        self.open.iter_mut().for_each(|(_, idle)| *idle += dt);
        let mut changes = Vec::new();
        for (key, contact) in contacts.clone() {
            if let Some((_, idle)) = self.open.iter_mut().find(|(known, _)| *known == key) {
                *idle = 0.0;
            } else if contact.is_touching() {
                let on_it = contacts.clone().filter(|(k, _)| *k == key).map(|(_, c)| c);
                let hardest = on_it.clone().max_by(|a, b| {
                    (a.impulse.total_cmp(&b.impulse)).then(b.distance.total_cmp(&a.distance))
                });
                let summary = Contact {
                    impulse: on_it.map(|contact| contact.impulse).sum(),
                    ..*hardest.unwrap_or(contact)
                };
                self.open.push((key, 0.0));
                changes.push(ContactChange::Started(key, summary));
            }
        }
        let has_ended = |(key, idle): &mut (K, f32)| *idle > self.linger && Some(*key) != kept;
        let ended = self.open.extract_if(.., has_ended);
        changes.extend(ended.map(|(key, _)| ContactChange::Ended(key)));
        changes
    }

    pub fn end_all(&mut self) -> Vec<ContactChange<K>> {
        let open = self.open.drain(..);
        open.map(|(key, _)| ContactChange::Ended(key)).collect()
    }
}
