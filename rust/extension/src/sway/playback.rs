//! Plays an animation through a group frame by frame, faster than real time.
//!
//! It samples the tracks itself. Seeking the player would emit its signals, start its queue and
//! fail while an `AnimationTree` has taken it over.

use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{Animation, AnimationPlayer};
use godot::prelude::*;
use tangible_sway::timeline::{Looping, Timeline};

use super::group::{Group, Time};
use super::member::Rig;

/// An animation, and the node that its paths start from.
#[derive(Clone, PartialEq)]
pub struct Clip {
    pub animation: Gd<Animation>,
    pub root: Gd<Node>,
}

impl Clip {
    pub fn named(player: &Gd<AnimationPlayer>, name: &StringName) -> Option<Self> {
        player.has_animation(name).then_some(())?;
        Some(Self {
            animation: player.get_animation(name)?,
            root: player.get_node_or_null(&player.get_root_node())?,
        })
    }

    pub fn assigned(player: &Gd<AnimationPlayer>) -> Option<Self> {
        // The getter's type differs between Godot versions.
        let name = player.get("assigned_animation").to_string();
        Self::named(player, &StringName::from(&name))
    }

    pub fn timeline(&self) -> Timeline {
        let looping = match self.animation.get_loop_mode() {
            LoopMode::LINEAR => Looping::Linear,
            LoopMode::PINGPONG => Looping::PingPong,
            _ => Looping::None,
        };
        Timeline {
            length: self
                .animation
                .get("length")
                .try_to()
                .unwrap_or(1.0_f64)
                .max(1e-3),
            looping,
        }
    }

    pub fn target(&self, track: i32) -> Option<Gd<Node>> {
        self.root
            .get_node_or_null(&self.animation.track_get_path(track))
    }

    /// The time and the target of each key that calls `reset` or `reset_all`.
    pub fn resets(&self) -> Vec<(f64, InstanceId)> {
        let animation = &self.animation;
        let mut resets = Vec::new();
        for (track, target) in self.tracks(&[TrackType::METHOD]) {
            let method = if target.is_class("PhysicsRig2D") {
                "reset_all"
            } else if target.is_class("PhysicsConstraint2D") {
                "reset"
            } else {
                continue;
            };
            let keys = (0..animation.track_get_key_count(track))
                .filter(|&key| animation.method_track_get_name(track, key) == method);
            let time = |key| animation.track_get_key_time(track, key);
            resets.extend(keys.map(|key| (time(key), target.instance_id())));
        }
        resets
    }

    /// The tracks of these types that have an effect, with their targets.
    fn tracks(&self, types: &[TrackType]) -> Vec<(i32, Gd<Node>)> {
        let animation = &self.animation;
        (0..animation.get_track_count())
            .filter(|&track| types.contains(&animation.track_get_type(track)))
            .filter(|&track| animation.track_is_enabled(track))
            .filter(|&track| animation.track_get_key_count(track) > 0)
            .filter_map(|track| Some((track, self.target(track)?)))
            .collect()
    }
}

/// The rig's `animation_player`, or else the first one below its root.
pub fn player_of(rig: &Rig) -> Option<Gd<AnimationPlayer>> {
    if let Some(id) = rig.player.get() {
        return Gd::try_from_instance_id(id).ok();
    }
    let root = Gd::<Node>::try_from_instance_id(rig.root.get()?).ok()?;
    let players = root
        .find_children_ex("*")
        .type_("AnimationPlayer")
        .owned(false);
    players.done().front()?.try_cast().ok()
}

/// Resets what the keys between two times name, as far as it is in `group`.
pub fn apply_resets(
    group: &mut Group,
    resets: &[(f64, InstanceId)],
    timeline: Timeline,
    (from, to): (f64, f64),
) {
    for &(_, target) in resets
        .iter()
        .filter(|(key, _)| timeline.passes(*key, from, to))
    {
        let all = group.rig.as_ref().is_some_and(|rig| rig.id == target);
        let slots = group.slots().filter(|slot| all || slot.member.id == target);
        slots.for_each(|slot| slot.state.reset());
    }
}

struct Track {
    index: i32,
    is_bezier: bool,
    target: Gd<Node>,
    property: NodePath,
    original: Variant,
    applied: Variant,
}

impl Track {
    fn apply(&mut self, value: Variant) {
        if value != self.applied && !value.is_nil() && self.target.is_instance_valid() {
            self.target.set_indexed(&self.property, &value);
            self.applied = value;
        }
    }
}

/// One run through a clip, or through a still pose without one.
pub struct Playback<'g> {
    pub group: &'g mut Group,
    /// The highest of any constraint.
    pub fps: f64,
    /// Seconds. Negative if there is a warm-up.
    pub start: f64,
    clip: Option<(Gd<Animation>, Timeline)>,
    tracks: Vec<Track>,
    resets: Vec<(f64, InstanceId)>,
    time: Option<f64>,
}

impl<'g> Playback<'g> {
    /// Resets the group, and leaves its nodes without sway until the caller shows it.
    pub fn begin(group: &'g mut Group, clip: Option<&Clip>) -> Self {
        group.measure();
        group.release();
        group.reset();
        let rates = group
            .slots()
            .map(|slot| slot.member.config.get().settings.fps);
        let fps = rates.fold(1.0, f64::max);
        let warm_up = group.rig.as_ref().map_or(0, |rig| rig.config.get().warm_up);
        Self {
            group,
            fps,
            start: clip.map_or(0.0, |clip| -f64::from(warm_up) * clip.timeline().period()),
            clip: clip.map(|clip| (clip.animation.clone(), clip.timeline())),
            tracks: clip.map(property_tracks).unwrap_or_default(),
            resets: clip.map(Clip::resets).unwrap_or_default(),
            time: None,
        }
    }

    pub fn run_to(&mut self, end: f64) {
        for time in tangible_sway::timeline::frame_times(self.start, end, self.fps) {
            self.frame(time);
        }
    }

    pub fn frame(&mut self, time: f64) {
        let from = self.time.replace(time).unwrap_or(time);
        if let Some((animation, timeline)) = &self.clip {
            let position = timeline.position(time);
            for track in &mut self.tracks {
                track.apply(if track.is_bezier {
                    animation
                        .bezier_track_interpolate(track.index, position)
                        .to_variant()
                } else {
                    animation.value_track_interpolate(track.index, position)
                });
            }
            apply_resets(self.group, &self.resets, *timeline, (from, time));
        }
        self.modify_skeletons(time - from);
        self.group.simulate(Time::Forced(time - from));
    }

    /// Gives every animated property the value that it had before.
    pub fn rewind(&mut self) {
        for track in self.tracks.iter_mut().rev() {
            track.apply(track.original.clone());
        }
        self.modify_skeletons(0.0);
    }

    fn modify_skeletons(&mut self, delta: f64) {
        for skeleton in &mut self.group.skeletons {
            skeleton.execute(delta);
        }
        self.group.inspect_skeletons();
    }
}

fn property_tracks(clip: &Clip) -> Vec<Track> {
    let tracks = clip
        .tracks(&[TrackType::VALUE, TrackType::BEZIER])
        .into_iter();
    let tracks = tracks.map(|(index, target)| {
        let subnames = clip
            .animation
            .track_get_path(index)
            .get_concatenated_subnames();
        let property = NodePath::from(&subnames);
        Track {
            index,
            is_bezier: clip.animation.track_get_type(index) == TrackType::BEZIER,
            original: target.get_indexed(&property),
            applied: Variant::nil(),
            target,
            property,
        }
    });
    tracks.collect()
}
