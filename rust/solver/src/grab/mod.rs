//! How a hand takes a body, holds it and lets it go.
//!
//! This module measures, and `tangible_interaction::grab` judges.

mod evidence;
mod friction_anchor;
mod gap;
mod grip;
mod hold;
mod holding;
mod letting_go;
mod reach;
mod rules;
mod settling;
mod sparing;
mod strikes;
mod taking;
mod weld;
mod working;
mod wrap;

use tangible_interaction::grab::GrabState;

use grip::Bias;
pub use grip::{Grip, Landing, closed_hand};
pub(crate) use hold::Hold;
use holding::Holding;
pub use rules::GrabRules;
use settling::Lift;
pub use strikes::Strike;
pub(crate) use weld::Weld;
use working::Working;
use wrap::Wrap;

use crate::BodyId;

/// All that a hand remembers about grabbing.
#[derive(Default)]
pub(crate) struct Grabber {
    pub state: GrabState<BodyId>,
    pub lift: Lift,
    pub bias: Bias,
    /// Present in the state `Holding`.
    holding: Option<Holding>,
    working: Working,
    wrap: Option<Wrap>,
    was_occupied: bool,
    /// Seconds for which it still takes care, after what it held has borne on a loose body.
    steadying_for: f32,
    /// What it last let go of, and how many seconds ago.
    left: Option<(BodyId, f32)>,
}
