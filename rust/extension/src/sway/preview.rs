//! What the editor shows: a live simulation, or the pose that the timeline's position leads to.

use std::cell::Cell;

use godot::classes::AnimationPlayer;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use tangible_sway::timeline::Looping;

use super::group::{Group, Time};
use super::member::RigConfig;
use super::playback::{self, Clip, Playback};
use super::preview_state::{Inputs, Preview};
use super::stage;
use crate::convert::ToEngine;

/// Seconds between looks at the warnings. They depend on other nodes, mostly without a signal.
const REVIEW_INTERVAL: f64 = 0.25;

/// Asks a rig or a constraint to look at them. Godot's own notifications have lower numbers.
pub const REVIEW: NodeNotification = NodeNotification::Unknown(70_000);

thread_local! {
    static SINCE_REVIEW: Cell<f64> = const { Cell::new(0.0) };
}

pub fn update(delta: f64) {
    stage::with(|stage| stage.groups().for_each(|group| show(group, delta)));
    SINCE_REVIEW.set(SINCE_REVIEW.get() + delta);
    if SINCE_REVIEW.get() >= REVIEW_INTERVAL {
        SINCE_REVIEW.set(0.0);
        stage::with(|stage| stage.nodes())
            .into_iter()
            .flatten()
            .for_each(review);
    }
}

fn review(id: InstanceId) {
    if let Ok(mut node) = Gd::<Node>::try_from_instance_id(id) {
        node.notify(REVIEW);
    }
}

fn show(group: &mut Group, delta: f64) {
    group.measure();
    group.check_links();
    let Some(rig) = group.rig.clone() else {
        return group.advance(Time::Frame(delta));
    };
    let config = rig.config.get();
    let player = playback::player_of(&rig);
    let Some((clip, mut player)) = player.as_ref().and_then(Clip::assigned).zip(player) else {
        group.preview = Preview::default();
        if !config.simulate {
            group.reset();
        }
        return group.advance(Time::Frame(delta));
    };
    group.preview.watch(&clip.animation);
    let position = position_of(&mut player);
    let previous = group.preview.position.replace(position).unwrap_or(position);

    if config.simulate && !config.deterministic {
        group.preview.invalidate();
        // The editor's player calls no methods, so keyed resets have to be looked up.
        let timeline = clip.timeline();
        let mut played = (previous.min(position), previous.max(position));
        if position < previous && player.is_playing() && timeline.looping == Looping::Linear {
            let wrapped = player.get_playing_speed() > 0.0;
            played = if wrapped {
                (previous - timeline.length, position)
            } else {
                played
            };
        }
        if position != previous {
            playback::apply_resets(group, &clip.resets(), timeline, played);
        }
        return group.advance(Time::Frame(delta));
    }

    let inputs = inputs(group, config, position);
    if group.preview.shown.as_ref() != Some(&inputs) {
        let mut playback = Playback::begin(group, Some(&clip));
        playback.run_to(position);
        // The user may have posed a bone and be about to key it.
        playback.rewind();
        group.preview.shown = Some(inputs);
    }
    group.advance(Time::Held);
}

fn inputs(group: &mut Group, rig: RigConfig, position: f64) -> Inputs {
    group.read();
    let bones = group
        .bones
        .iter()
        .map(|bone| (bone.shape, bone.pose.matrix().godot()));
    Inputs {
        position,
        rig,
        bones: bones.collect(),
        constraints: group.slots().map(|slot| slot.member.config.get()).collect(),
    }
}

fn position_of(player: &mut Gd<AnimationPlayer>) -> f64 {
    // A stopped player reports an error when asked. Older versions cannot say whether it is.
    let is_stopped = player.has_method("is_animation_active")
        && !player.call("is_animation_active", &[]).booleanize();
    if is_stopped {
        0.0
    } else {
        player.get_current_animation_position()
    }
}
