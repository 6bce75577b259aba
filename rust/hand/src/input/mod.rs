//! Conditions tracker data, in this order: [`repair`] makes each sample a whole hand, [`device`]
//! chooses between joints and a controller, [`emulated`] fills in for buttons that never move,
//! [`standby`] bridges a loss of the input focus, [`retime`] moves the sample to the time of its
//! tick, and [`continuity`] takes out gaps and glitches. [`cadence`] tells whether ticks keep step
//! with the tracker's frames.

pub mod cadence;
pub mod continuity;
pub mod device;
pub mod emulated;
mod prediction;
pub mod repair;
pub mod retime;
pub mod standby;
