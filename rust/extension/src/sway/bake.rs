//! Turns an animation and its sway into ordinary keys.

use godot::classes::Animation;
use godot::classes::animation::TrackType;
use godot::prelude::*;
use tangible_sway::TransformParts;
use tangible_sway::timeline::{MAX_FRAMES, frame_times};

use super::chains::LinkFrame;
use super::group::{Group, Time};
use super::playback::{Clip, Playback};
use crate::convert::ToEngine;

type Part = fn(&TransformParts) -> Variant;

const PARTS: [(&str, Part); 4] = [
    ("position", |pose| pose.position.godot().to_variant()),
    ("rotation", |pose| pose.rotation.to_variant()),
    ("scale", |pose| pose.scale.godot().to_variant()),
    ("skew", |pose| pose.skew.to_variant()),
];

/// The scene and the running simulation are as they were afterwards.
pub fn bake(group: &mut Group, clip: &Clip) -> Result<Gd<Animation>, String> {
    group.simulate(Time::Held);
    let states: Vec<_> = group.slots().map(|slot| slot.state).collect();
    let links: Vec<_> = group.entries.iter().map(|entry| entry.link).collect();

    let recording = record(group, clip);

    group
        .slots()
        .zip(states)
        .for_each(|(slot, state)| slot.state = state);
    for (entry, link) in group.entries.iter_mut().zip(links) {
        entry.link = link;
    }
    group.advance(Time::Held);

    let Recording { times, poses } = recording?;
    if !clip.root.is_instance_valid() {
        return Err("the scene was freed while it was being baked.".into());
    }
    let mut baked = clip.animation.duplicate_resource();
    for track in (0..baked.get_track_count()).rev() {
        if is_replaced(group, clip, track) {
            baked.remove_track(track);
        }
    }
    for (bone, poses) in group.bones.iter().zip(&poses) {
        if bone.node.is_instance_valid() {
            add_tracks(
                &mut baked,
                &clip.root.get_path_to(&bone.node),
                &times,
                poses,
            );
        }
    }
    Ok(baked)
}

struct Recording {
    times: Vec<f64>,
    /// For each of the group's bones, its local transform at each time.
    poses: Vec<Vec<TransformParts>>,
}

fn record(group: &mut Group, clip: &Clip) -> Result<Recording, String> {
    let mut poses = vec![Vec::new(); group.bones.len()];
    let mut playback = Playback::begin(group, Some(clip));
    let (length, fps) = (clip.timeline().length, playback.fps);
    if length * fps > MAX_FRAMES {
        return Err(format!(
            "{length} s at {fps} fps is more than {MAX_FRAMES} frames. Split the animation, or \
             lower the constraints' fps."
        ));
    }
    let times: Vec<f64> = frame_times(0.0, length, fps).collect();
    playback.run_to(0.0);
    for &time in &times {
        if time > 0.0 {
            playback.frame(time);
        }
        let Group { entries, bones, .. } = &*playback.group;
        for entry in entries {
            if let LinkFrame::Bone(index) = entry.source {
                let pose = &bones[index].pose;
                let parent = Some(entry.parent_link(entries, &playback.group.space));
                let local = entry.link.displaced_local(parent).unwrap_or(pose.matrix());
                // Rotation continues from the last key, so that no key pair takes the long way.
                let mut like = *pose.placement();
                like.rotation = poses[index].last().unwrap_or(&like).rotation;
                poses[index].push(TransformParts::from_matrix(local, &like));
            }
        }
    }
    playback.rewind();
    Ok(Recording { times, poses })
}

/// Whether the baked keys hold all that this track does.
fn is_replaced(group: &mut Group, clip: &Clip, track: i32) -> bool {
    let Some(target) = clip.target(track) else {
        return false;
    };
    let id = target.instance_id();
    if group.rig.as_ref().is_some_and(|rig| rig.id == id)
        || group.slots().any(|slot| slot.member.id == id)
    {
        return true;
    }
    let path = clip.animation.track_get_path(track);
    let subnames = path.get_concatenated_subnames().to_string();
    let property = subnames.split(':').next().unwrap_or_default();
    let part = property
        .trim_start_matches("global_")
        .trim_end_matches("_degrees");
    let moves = part == "transform" || PARTS.iter().any(|(name, _)| *name == part);
    moves && group.bone_mut(id).is_some()
}

fn add_tracks(
    animation: &mut Gd<Animation>,
    bone: &NodePath,
    times: &[f64],
    poses: &[TransformParts],
) {
    for (name, part) in PARTS {
        let track = animation.add_track(TrackType::VALUE);
        animation.track_set_path(track, &format!("{bone}:{name}"));
        let values: Vec<Variant> = poses.iter().map(part).collect();
        let is_constant = values.windows(2).all(|pair| are_alike(&pair[0], &pair[1]));
        let count = if is_constant { 1 } else { values.len() };
        for (&time, value) in times.iter().zip(&values).take(count) {
            animation.track_insert_key(track, time, value);
        }
    }
}

/// Equal but for the rounding of a trip through a matrix.
fn are_alike(a: &Variant, b: &Variant) -> bool {
    let flat = |value: &Variant| {
        let scalar = || Vector2::new(value.try_to::<f64>().unwrap_or_default() as f32, 0.0);
        value.try_to().unwrap_or_else(|_| scalar())
    };
    flat(a).distance_to(flat(b)) <= 5e-7 * flat(a).length().max(1.0)
}
