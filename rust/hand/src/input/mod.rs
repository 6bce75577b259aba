//! Conditions tracker data, in this order: [`repair`] makes each sample a whole hand, [`retime`]
//! moves it to the time of its tick, and [`continuity`] takes out gaps and glitches.

pub mod continuity;
pub mod repair;
pub mod retime;
