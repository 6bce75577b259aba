//! Decides what a hand takes, and when it lets go. Lengths are in meters at life size.

mod attempt;
mod clasp;
mod manipulator;
pub mod pull;
mod release;
mod state;
mod trigger;

pub use attempt::{Attempt, ROLLED_IN, Style};
pub use clasp::{Clasp, Taken};
pub use manipulator::{Command, ManipulatorGrabber, Senses, Target};
pub use release::{FingerOnBody, Grasp, Support};
pub use state::{Candidate, Evidence, GrabState, Route, choose};
pub use trigger::Trigger;
