//! What is so between hands and grabbables, and how much of it has been told.

use godot::prelude::*;

use crate::grab::highlight::Highlights;

/// In the order in which they start. They end in reverse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Hover,
    Touch,
    Hold,
    Use,
}

impl Kind {
    /// Those of its end and of its start.
    pub(super) fn signals(self) -> [&'static str; 2] {
        match self {
            Self::Hover => ["hover_ended", "hover_started"],
            Self::Touch => ["touch_ended", "touch_started"],
            Self::Hold => ["released", "grabbed"],
            Self::Use => ["use_ended", "use_started"],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Relation {
    pub hand: InstanceId,
    pub grabbable: InstanceId,
    pub body: InstanceId,
    pub kind: Kind,
}

#[derive(Default)]
pub struct Relations {
    pub(super) actual: Vec<Relation>,
    /// Oldest first.
    pub(super) told: Vec<Relation>,
    /// For each hand that holds a grabbable, how far it works that.
    pub(super) uses: Vec<(InstanceId, f32)>,
    /// How many signals are being emitted, one within another.
    pub(super) depth: usize,
    pub(super) highlights: Highlights,
}

impl Relations {
    /// Takes the next difference for told. Returns it, and whether it is a start.
    pub(super) fn tell_next(&mut self) -> Option<(Relation, bool)> {
        let told = self.told.iter().enumerate();
        let ended = told.filter(|(_, relation)| !self.actual.contains(relation));
        if let Some((at, _)) = ended.max_by_key(|(_, relation)| relation.kind) {
            return Some((self.told.remove(at), false));
        }
        self.actual
            .retain(|relation| relation.hand.lookup_validity());
        let new = (self.actual.iter()).filter(|relation| !self.told.contains(relation));
        let started = *new.min_by_key(|relation| relation.kind)?;
        self.told.push(started);
        Some((started, true))
    }
}
