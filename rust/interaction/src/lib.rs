//! Grabbing, aiming, pointer focus, teleport arcs and manipulation.

pub mod grab;
pub mod haptics;

pub mod manipulation;

pub mod mechanism;

pub mod pointing;
