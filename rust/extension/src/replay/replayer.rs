//! `HandReplayer`.

use godot::global::Error;
use godot::prelude::*;
use tangible_hand::recording::{Recording, TIME_TOLERANCE};
use tangible_hand::{HandPose, Pose, Side};

use super::files::{self, LastError};
use super::in_editor;
use super::source::{self, Offer, TrackerSource, Trackers, refresh};
use crate::report::describe;
use crate::tracking::openxr_is_running;
use crate::validate::{between, store};

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Stopped,
    /// Shows the playhead's pose without moving.
    Holding,
    Playing,
}

/// Plays recorded hands through [XRServer]'s trackers, as if a headset tracked them.
///
/// It takes over the tracker of each hand that the recording holds, and gives it back on
/// [method stop] and when it leaves the tree. Poses are in play space, so they follow the
/// [XROrigin3D]. Make recordings with [HandRecorder].
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct HandReplayer {
    /// The recording's file. It is read when it is first needed. To ship it, add `*.json` to the
    /// export preset's filter for non-resource files, unless all resources are exported.
    #[export(file = "*.json")]
    #[var(set)]
    recording_path: GString,
    /// Starts playing when the node is ready, if it has a recording.
    #[export_group(name = "Playback")]
    #[export]
    autoplay: bool,
    /// Starts again at the end, in place of emitting [signal finished].
    #[export]
    #[var(rename = loop)]
    looping: bool,
    /// Recorded seconds for each second of play, from 0 (frozen) to 100.
    #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "x"))]
    #[var(set)]
    speed: f32,
    /// Moves the [XRCamera3D] as well, if the recording holds a head. A running headset keeps
    /// its own.
    #[export_group(name = "Trackers")]
    #[export]
    replay_head: bool,
    /// The name of the left hand's tracker. Empty means the standard one.
    #[export]
    left_tracker: StringName,
    /// The name of the right hand's tracker. Empty means the standard one.
    #[export]
    right_tracker: StringName,

    recording: Option<Recording>,
    state: State,
    /// Seconds from the first frame.
    playhead: f64,
    /// No tick has shown the playhead since it was placed, so the next one must not move it.
    cued: bool,
    trackers: Trackers,
    error: LastError,
    base: Base<Node>,
}

#[godot_api]
impl INode for HandReplayer {
    fn init(base: Base<Node>) -> Self {
        base.to_init_gd()
            .set_physics_process_priority(source::PRIORITY);
        Self {
            recording_path: GString::new(),
            autoplay: true,
            looping: false,
            speed: 1.0,
            replay_head: true,
            left_tracker: StringName::default(),
            right_tracker: StringName::default(),
            recording: None,
            state: State::Stopped,
            playhead: 0.0,
            cued: true,
            trackers: Trackers::default(),
            error: LastError::default(),
            base,
        }
    }

    fn enter_tree(&mut self) {
        self.trackers.in_tree = true;
    }

    #[func(gd_self)]
    fn ready(this: Gd<Self>) {
        if this.bind().autoplay && !this.bind().recording_path.is_empty() {
            Self::play(this);
        } else {
            refresh(&this);
        }
    }

    #[func(gd_self)]
    fn exit_tree(mut this: Gd<Self>) {
        this.bind_mut().trackers.in_tree = false;
        refresh(&this);
    }

    #[func(gd_self)]
    fn physics_process(mut this: Gd<Self>, delta: f64) {
        if this.bind().state == State::Stopped {
            return;
        }
        let finished = this.bind_mut().advance(delta);
        refresh(&this);
        if finished && this.is_instance_valid() {
            this.signals().finished().emit();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = if self.recording_path.is_empty() {
            "Set Recording Path to a file saved by HandRecorder, or call load_recording()."
        } else if !godot::classes::FileAccess::file_exists(&self.recording_path) {
            "There is no file at Recording Path. Choose a file saved by HandRecorder."
        } else {
            return PackedStringArray::new();
        };
        [GString::from(warning)].into()
    }
}

#[godot_api]
impl HandReplayer {
    /// Emitted at the end of the recording, unless [member loop] is on. The hands hold their
    /// last pose until [method stop].
    #[signal]
    fn finished();

    /// Reads a recording, makes it [member recording_path] and rewinds. If that fails, the
    /// earlier recording stays, and [method get_error_message] says why.
    #[func(gd_self)]
    fn load_recording(mut this: Gd<Self>, path: GString) -> Error {
        let code = this.bind_mut().load(&path);
        refresh(&this);
        code
    }

    /// Why the last load failed, with the file, the frame and the cause. Empty if it succeeded.
    #[func]
    fn get_error_message(&self) -> GString {
        self.error.message()
    }

    /// Plays from the playhead, or from the start if that is at the end.
    #[func(gd_self)]
    fn play(mut this: Gd<Self>) {
        let mut replayer = this.bind_mut();
        if in_editor() || replayer.state == State::Playing || !replayer.ensure_loaded() {
            drop(replayer);
            return refresh(&this);
        }
        if replayer.playhead >= replayer.duration() {
            replayer.playhead = 0.0;
        }
        (replayer.state, replayer.cued) = (State::Playing, true);
        drop(replayer);
        refresh(&this);
    }

    /// Stops, rewinds, and gives the trackers back to whatever had them before.
    #[func(gd_self)]
    fn stop(mut this: Gd<Self>) {
        this.bind_mut().state = State::Stopped;
        this.bind_mut().playhead = 0.0;
        refresh(&this);
    }

    /// Moves the playhead to `time`, in seconds, and shows that pose at once. While not playing,
    /// the hands hold it until [method play] or [method stop].
    #[func(gd_self)]
    fn seek(mut this: Gd<Self>, time: f64) {
        let mut replayer = this.bind_mut();
        if time.is_nan() {
            godot_warn!("HandReplayer.seek: the time cannot be NaN.");
        } else if replayer.ensure_loaded() {
            (replayer.playhead, replayer.cued) = (time.clamp(0.0, replayer.duration()), true);
            if replayer.state == State::Stopped {
                replayer.state = State::Holding;
            }
        }
        drop(replayer);
        refresh(&this);
    }

    /// Whether it plays: from [method play] until [method stop] or [signal finished].
    #[func]
    fn is_playing(&self) -> bool {
        self.state == State::Playing
    }

    /// The playhead, in seconds from the first frame.
    #[func]
    fn get_playback_position(&self) -> f64 {
        self.playhead
    }

    /// The recording's length in seconds, or 0 without one.
    #[func]
    fn get_duration(&mut self) -> f64 {
        if !self.recording_path.is_empty() {
            self.ensure_loaded();
        }
        self.duration()
    }

    /// Sets [member recording_path]. A replay that is under way goes on with the new file.
    #[func]
    fn set_recording_path(&mut self, path: GString) {
        if self.recording_path == path {
            return;
        }
        (self.recording_path, self.recording) = (path, None);
        self.playhead = 0.0;
        if self.state != State::Stopped {
            if self.recording_path.is_empty() || !self.ensure_loaded() {
                self.state = State::Stopped;
            }
            self.run_deferred_gd(|this| refresh(&this));
        }
        self.base_mut().update_configuration_warnings();
    }

    /// Sets [member speed].
    #[func]
    fn set_speed(&mut self, speed: f32) {
        store(
            &mut self.speed,
            between(0.0, 100.0)(speed),
            "HandReplayer.speed",
        );
    }
}

impl HandReplayer {
    fn load(&mut self, path: &GString) -> Error {
        let loaded = files::load(path).map(|recording| {
            (self.recording, self.recording_path) = (Some(recording), path.clone());
            (self.playhead, self.cued) = (0.0, true);
        });
        self.error.note(loaded)
    }

    /// Prints a failure, since its callers return no error code.
    fn ensure_loaded(&mut self) -> bool {
        if self.recording.is_none() && self.load(&self.recording_path.clone()) != Error::OK {
            let node = describe(&self.to_gd().upcast());
            godot_error!("{node}: {}", self.error.message());
        }
        self.recording.is_some()
    }

    fn duration(&self) -> f64 {
        self.recording.as_ref().map_or(0.0, Recording::duration)
    }

    /// Returns whether the replay has just finished.
    fn advance(&mut self, delta: f64) -> bool {
        if self.state != State::Playing || std::mem::take(&mut self.cued) {
            return false;
        }
        self.playhead += (delta * f64::from(self.speed)).max(0.0);
        let duration = self.duration();
        if self.looping {
            if self.playhead > duration + TIME_TOLERANCE {
                self.playhead = (self.playhead % duration).max(0.0);
            }
        } else if self.playhead >= duration - TIME_TOLERANCE {
            (self.playhead, self.state) = (duration, State::Holding);
        }
        self.state != State::Playing
    }

    fn shown(&self) -> Option<&Recording> {
        self.recording
            .as_ref()
            .filter(|_| self.state != State::Stopped)
    }
}

impl TrackerSource for HandReplayer {
    fn trackers(&self) -> &Trackers {
        &self.trackers
    }

    fn hand(&self, side: Side) -> Offer<HandPose> {
        match self.shown() {
            Some(shown) if shown.has_hand(side) => {
                Offer::Tracker(shown.sample(side, self.playhead))
            }
            _ => Offer::Nothing,
        }
    }

    fn head(&self) -> Offer<Pose> {
        match self.shown() {
            Some(shown) if self.replay_head && shown.has_head() && !openxr_is_running() => {
                Offer::Tracker(shown.head(self.playhead))
            }
            _ => Offer::Nothing,
        }
    }

    fn tracker_name(&self, side: Side) -> StringName {
        [&self.left_tracker, &self.right_tracker][side as usize].clone()
    }
}
