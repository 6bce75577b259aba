//! The states of a hand that grabs, and its choice among the things within reach.

/// How a hand has what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// With its physical fingers.
    Physical,
    /// Through a manipulator, at the hand.
    Near,
    /// Through a manipulator, along its ray.
    Far,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GrabState<Id> {
    #[default]
    Idle,
    /// It would take this if it closed.
    Hovering(Id),
    /// It is closing on this, and must not knock it away.
    Approaching(Id),
    Holding(Id, Route),
}

impl<Id: Copy> GrabState<Id> {
    /// The state of an empty hand.
    pub fn seeking(nearest: Option<Id>, is_closing: bool) -> Self {
        match nearest {
            None => Self::Idle,
            Some(id) if is_closing => Self::Approaching(id),
            Some(id) => Self::Hovering(id),
        }
    }

    pub fn target(self) -> Option<Id> {
        match self {
            Self::Idle => None,
            Self::Hovering(id) | Self::Approaching(id) | Self::Holding(id, _) => Some(id),
        }
    }

    pub fn held(self) -> Option<Id> {
        self.target().filter(|_| matches!(self, Self::Holding(..)))
    }

    /// The same state under another name for its target. Without one, the hand is idle.
    pub fn renamed<New>(self, name: impl FnOnce(Id) -> Option<New>) -> GrabState<New> {
        match (self, self.target().and_then(name)) {
            (Self::Hovering(_), Some(id)) => GrabState::Hovering(id),
            (Self::Approaching(_), Some(id)) => GrabState::Approaching(id),
            (Self::Holding(_, route), Some(id)) => GrabState::Holding(id, route),
            _ => GrabState::Idle,
        }
    }
}

/// Why a hand could take something, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// It lies within reach.
    Near,
    /// The fingers have closed, with it within reach.
    Reached,
    /// The fingers have closed on it or around it.
    Grasped,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate<Id> {
    pub id: Id,
    pub evidence: Evidence,
    /// Whether a force can move it.
    pub is_loose: bool,
    /// From the point that the fingers close on.
    pub distance: f32,
}

/// The one that the player means. Of a mug and the table under it, that is the mug.
pub fn choose<Id>(candidates: impl Iterator<Item = Candidate<Id>>) -> Option<Candidate<Id>> {
    let rank = |one: &Candidate<Id>| (one.evidence > Evidence::Near, one.is_loose, one.evidence);
    candidates.min_by(|a, b| {
        rank(b)
            .cmp(&rank(a))
            .then(a.distance.total_cmp(&b.distance))
    })
}

#[cfg(test)]
mod tests {
    use super::Evidence::*;
    use super::*;

    fn chosen(rows: &[(Evidence, bool, f32)]) -> Option<usize> {
        let candidates = rows
            .iter()
            .enumerate()
            .map(|(id, &(evidence, is_loose, distance))| Candidate {
                id,
                evidence,
                is_loose,
                distance,
            });
        choose(candidates).map(|candidate| candidate.id)
    }

    #[test]
    fn the_nearest_is_meant_unless_the_fingers_are_on_another() {
        assert_eq!(
            chosen(&[(Reached, true, 0.02), (Reached, true, 0.01)]),
            Some(1)
        );
        assert_eq!(
            chosen(&[(Grasped, true, 0.02), (Reached, true, 0.01)]),
            Some(0)
        );
    }

    #[test]
    fn a_loose_thing_goes_before_a_fixed_one_only_if_it_would_be_taken() {
        assert_eq!(
            chosen(&[(Grasped, false, 0.0), (Reached, true, 0.02)]),
            Some(1)
        );
        assert_eq!(
            chosen(&[(Grasped, false, 0.0), (Near, true, 0.02)]),
            Some(0)
        );
    }
}
