//! Ragdolls among boxes, without an engine.

mod anatomy;
mod figures;
mod rest;
mod scene;
