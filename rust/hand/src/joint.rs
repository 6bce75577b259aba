//! The 26 joints of an OpenXR hand, and how they hang together.

pub const JOINT_COUNT: usize = 26;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Side {
    #[default]
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn other(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// "left" or "right", as in tracker names and recordings.
    pub fn name(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Finger {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Finger {
    pub const ALL: [Self; 5] = [
        Self::Thumb,
        Self::Index,
        Self::Middle,
        Self::Ring,
        Self::Little,
    ];

    /// From the metacarpal to the tip: four joints on the thumb, five on the others.
    #[inline]
    pub fn joints(self) -> &'static [Joint] {
        let all: &'static [Joint] = &Joint::ALL;
        match self {
            Self::Thumb => &all[2..6],
            Self::Index => &all[6..11],
            Self::Middle => &all[11..16],
            Self::Ring => &all[16..21],
            Self::Little => &all[21..26],
        }
    }

    #[inline]
    pub fn tip(self) -> Joint {
        Joint::ALL[5 + 5 * self as usize]
    }

    /// The joint where the finger leaves the palm, three joints before its tip.
    #[inline]
    pub fn knuckle(self) -> Joint {
        Joint::ALL[2 + 5 * self as usize]
    }
}

/// Numbered as `XRHandTracker.HandJoint`. Parents come before their children, but for the palm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Joint {
    Palm,
    Wrist,
    ThumbMetacarpal,
    ThumbProximal,
    ThumbDistal,
    ThumbTip,
    IndexMetacarpal,
    IndexProximal,
    IndexIntermediate,
    IndexDistal,
    IndexTip,
    MiddleMetacarpal,
    MiddleProximal,
    MiddleIntermediate,
    MiddleDistal,
    MiddleTip,
    RingMetacarpal,
    RingProximal,
    RingIntermediate,
    RingDistal,
    RingTip,
    LittleMetacarpal,
    LittleProximal,
    LittleIntermediate,
    LittleDistal,
    LittleTip,
}

impl Joint {
    pub const ALL: [Self; JOINT_COUNT] = [
        Self::Palm,
        Self::Wrist,
        Self::ThumbMetacarpal,
        Self::ThumbProximal,
        Self::ThumbDistal,
        Self::ThumbTip,
        Self::IndexMetacarpal,
        Self::IndexProximal,
        Self::IndexIntermediate,
        Self::IndexDistal,
        Self::IndexTip,
        Self::MiddleMetacarpal,
        Self::MiddleProximal,
        Self::MiddleIntermediate,
        Self::MiddleDistal,
        Self::MiddleTip,
        Self::RingMetacarpal,
        Self::RingProximal,
        Self::RingIntermediate,
        Self::RingDistal,
        Self::RingTip,
        Self::LittleMetacarpal,
        Self::LittleProximal,
        Self::LittleIntermediate,
        Self::LittleDistal,
        Self::LittleTip,
    ];

    pub fn from_index(index: i64) -> Option<Self> {
        Self::ALL.get(usize::try_from(index).ok()?).copied()
    }

    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// None for the wrist and the palm.
    #[inline]
    pub fn finger(self) -> Option<Finger> {
        (self > Self::Wrist).then(|| Finger::ALL[(self.index() - 1) / 5])
    }

    #[inline]
    pub fn is_tip(self) -> bool {
        self.finger().is_some_and(|finger| finger.tip() == self)
    }

    /// The next joint towards the wrist.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        match self.finger() {
            Some(finger) if finger.joints()[0] != self => Some(Self::ALL[self.index() - 1]),
            _ => (self != Self::Wrist).then_some(Self::Wrist),
        }
    }

    /// The next joint along a finger.
    #[inline]
    pub fn child(self) -> Option<Self> {
        (self.finger().is_some() && !self.is_tip()).then(|| Self::ALL[self.index() + 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joints_are_numbered_as_in_openxr() {
        assert_eq!(Finger::ALL.map(|f| f.tip().index()), [5, 10, 15, 20, 25]);
        assert_eq!(Finger::ALL.map(|f| f.knuckle().index()), [2, 7, 12, 17, 22]);
        assert_eq!(Joint::from_index(26), None);
        assert_eq!(Joint::from_index(-1), None);
    }

    #[test]
    fn every_finger_is_a_chain_from_the_wrist() {
        for finger in Finger::ALL {
            let joints = finger.joints();
            assert_eq!(joints[0].parent(), Some(Joint::Wrist));
            assert_eq!(finger.tip().child(), None);
            for pair in joints.windows(2) {
                assert_eq!(pair[0].child(), Some(pair[1]));
                assert_eq!(pair[1].parent(), Some(pair[0]));
                assert_eq!(pair[1].finger(), Some(finger));
            }
        }
    }
}
