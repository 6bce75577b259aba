//! The motion against world transforms measured from Spine.

use std::collections::HashMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use glam::DVec2;
use serde::Deserialize;
use tangible_sway::{Constraint, Environment, Link, Settings, Shape, TransformParts, Tuning};

type Values = HashMap<String, f64>;

#[derive(Deserialize)]
struct Trace {
    reference_scale: f64,
    bones: Vec<Bone>,
    constraints: Vec<TracedConstraint>,
    frames: Vec<Frame>,
}

#[derive(Deserialize)]
struct Bone {
    name: String,
    parent: Option<String>,
    length: f64,
    #[serde(flatten)]
    pose: Pose,
}

#[derive(Deserialize)]
struct Pose {
    position: Option<[f64; 2]>,
    rotation: Option<f64>,
    scale: Option<[f64; 2]>,
}

#[derive(Deserialize)]
struct TracedConstraint {
    bone: String,
    #[serde(flatten)]
    values: Values,
}

#[derive(Deserialize)]
struct Frame {
    dt: f64,
    #[serde(default)]
    set: HashMap<String, Pose>,
    #[serde(default)]
    params: Vec<Values>,
    #[serde(default)]
    reset: bool,
    expect: HashMap<String, [f64; 6]>,
}

impl Pose {
    fn over(&self, old: TransformParts) -> TransformParts {
        TransformParts {
            position: self.position.map_or(old.position, DVec2::from),
            rotation: self.rotation.unwrap_or(old.rotation),
            scale: self.scale.map_or(old.scale, DVec2::from),
            skew: 0.0,
        }
    }
}

impl TracedConstraint {
    fn settings(&self) -> Settings {
        let value = |name: &str| self.values[name];
        let mut settings = Settings::DEFAULT;
        settings.channels.translate = DVec2::new(value("translate_x"), value("translate_y"));
        settings.channels.rotation = value("rotation");
        settings.channels.shear_x = value("shear_x");
        settings.channels.scale_x = value("scale_x");
        settings.limit = value("limit");
        settings.fps = value("fps");
        settings.dynamics.inertia = value("inertia");
        settings.dynamics.strength = value("strength");
        settings.dynamics.damping = 1.0 - value("damping");
        settings.dynamics.mass = value("mass");
        settings.dynamics.wind = value("wind");
        settings.dynamics.gravity = value("gravity");
        settings.dynamics.mix = value("mix");
        settings
    }
}

/// The largest errors on the basis and on the origin.
fn replay(mut trace: Trace) -> [f64; 2] {
    let environment = Environment {
        reference_scale: trace.reference_scale,
        ..Environment::DEFAULT
    };
    let mut bones: HashMap<&String, (TransformParts, Link)> = HashMap::new();
    let mut states = vec![Constraint::default(); trace.constraints.len()];
    let mut worst = [0.0_f64; 2];

    for frame in &trace.frames {
        for change in &frame.params {
            let constraint = &mut trace.constraints[change["constraint"] as usize];
            constraint.values.extend(change.clone());
        }
        if frame.reset {
            states.iter_mut().for_each(Constraint::reset);
        }
        for bone in &trace.bones {
            let parent = bone.parent.as_ref().map(|name| bones[name].1);
            let first = (bone.pose.over(TransformParts::IDENTITY), Link::default());
            let (placement, link) = bones.entry(&bone.name).or_insert(first);
            if let Some(pose) = frame.set.get(&bone.name) {
                *placement = pose.over(*placement);
            }
            link.place(parent.as_ref(), placement.matrix(), 0.0);
            for (constraint, state) in trace.constraints.iter().zip(&mut states) {
                if constraint.bone == bone.name {
                    let tuning = Tuning::new(&constraint.settings(), &environment);
                    link.constrain(state, Shape::new(bone.length, 0.0), &tuning, Some(frame.dt));
                }
            }
            assert!(link.world().is_finite());
            let found = link.world().to_cols_array();
            for (index, expected) in frame.expect[&bone.name].iter().enumerate() {
                worst[index / 4] = worst[index / 4].max((found[index] - expected).abs());
            }
        }
    }
    worst
}

#[test]
#[ignore = "needs the shared data"]
fn every_trace_is_matched() -> Result<(), Box<dyn Error>> {
    let beside_checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let shared = std::env::var_os("TANGIBLE_DATA").map_or(beside_checkout, PathBuf::from);
    let mut count = 0;
    for entry in std::fs::read_dir(shared.join("data/traces"))? {
        let path = entry?.path();
        let [basis, origin] = replay(serde_json::from_slice(&std::fs::read(&path)?)?);
        let report = format!(
            "{}: basis {basis:.6}, origin {origin:.5} px",
            path.display()
        );
        println!("{report}");
        assert!(basis <= 0.001 && origin <= 0.02, "{report}");
        count += 1;
    }
    assert!(count >= 18, "only {count} traces were found");
    Ok(())
}
