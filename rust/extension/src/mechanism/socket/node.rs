//! The socket's node: its properties, methods and signals.

use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D, RigidBody3D};
use godot::prelude::*;

use super::{Settings, Socket};
use crate::inspector::{is_in_editor, recheck_after_edits};
use crate::mechanism::mount::pose_of;
use crate::mechanism::state::with;
use crate::mechanism::system::settle;
use crate::mechanism::{hands, mounted, notices, warnings};
use crate::node_ref::NodeRef;
use crate::tree::is_in_tree;
use crate::validate::{between, store};

/// m/s.
const MOST_SPEED: f32 = 1000.0;
/// Meters. A socket that moves less only shows rounding.
const LEAST_MOVE: f32 = 1e-3;

/// A holster, magazine well, lock or shelf. It takes a [RigidBody3D] that is let go inside it, and
/// holds that at its own transform until a hand takes it out.
///
/// Give it a [CollisionShape3D]. It may ride on the player, on a held body or on a control. The
/// body stays where it is in the tree, and does not collide with what carries the socket.
#[derive(GodotClass)]
#[class(tool, base = Area3D)]
pub struct HandSocket3D {
    /// While off, it takes nothing. What it has can still be taken out.
    #[export]
    #[var(set)]
    enabled: bool,
    /// It takes only a body that is in one of these groups. With none, it takes any loose body.
    #[export]
    #[var(set)]
    accept_groups: Array<StringName>,
    /// The body that it starts with. That is put into it, wherever it was placed.
    #[export]
    #[var(set)]
    initial_body: NodeRef<RigidBody3D>,
    /// While on, no hand can take the body out. An empty socket still takes one, and
    /// [method eject] still works.
    #[export]
    #[var(set)]
    locked: bool,
    /// Above 0, a held body slides in and out along a rail of this length, as a magazine or a key
    /// does. It enters from +Z. The rail catches it within 3 cm and 40°.
    #[export_group(name = "Insertion")]
    #[export(range = (0.0, 0.5, 0.001, or_greater, suffix = "m"))]
    #[var(set)]
    guide_length: f32,
    /// How long a body takes to move into place, or onto the rail.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    snap_time: f32,
    /// Whether a held body that it would take is shown in its place, as a translucent copy.
    #[export]
    #[var(set)]
    show_preview: bool,

    // For a scene that is saved during play: the path of its body, or "." if it has none.
    #[var(get = _get_content, set = _set_content, usage_flags = [STORAGE, INTERNAL])]
    content: PhantomVar<NodePath>,
    saved_path: NodePath,
    /// What it had when it left the tree. None before it has been in one.
    last_body: Option<Option<InstanceId>>,
    is_connected: bool,
    base: Base<Area3D>,
}

#[godot_api]
impl HandSocket3D {
    /// It has taken [param body]. With a [member guide_length], that has come to the end of the rail.
    #[signal]
    fn inserted(body: Gd<RigidBody3D>);

    /// [param body] was taken out or ejected, or one of the two is leaving the tree. One follows
    /// each [signal inserted]. It is null for a body that was freed at once.
    #[signal]
    fn removed(body: Option<Gd<RigidBody3D>>);

    /// It would take [param body], which is held, if that were let go now.
    #[signal]
    fn hover_started(body: Gd<RigidBody3D>);

    /// One follows each [signal hover_started]. [param body] is null if it was freed.
    #[signal]
    fn hover_ended(body: Option<Gd<RigidBody3D>>);

    /// The body that it has, or null.
    #[func]
    fn get_body(&self) -> Option<Gd<RigidBody3D>> {
        let id = self.is_connected.then(|| self.base().instance_id())?;
        Gd::try_from_instance_id(with(|all| all.body_in(id))?).ok()
    }

    /// Takes [param body] from any distance, and out of any hand or other socket. Returns false,
    /// and changes nothing, if this socket is full or off or does not accept that body.
    #[func(gd_self)]
    fn insert(this: Gd<Self>, body: Option<Gd<Node3D>>) -> bool {
        let body = body
            .filter(is_in_tree)
            .and_then(|body| body.try_cast::<RigidBody3D>().ok());
        let (id, Some(body)) = (this.instance_id(), body) else {
            return false;
        };
        let body_id = body.instance_id();
        let is_empty = this.bind().get_body().is_none();
        let is_taken = with(|all| {
            let accepts = is_empty && all.accepts(id, &body);
            if accepts {
                // A body that is only on the rail gives way, and one that was freed has left.
                all.remove(id, 0.0);
                all.take(id, &body, true);
            }
            accepts
        });
        if is_taken {
            hands::release(body_id);
            with(|all| all.hands.forget(body_id));
            settle();
            notices::emit_all();
        }
        is_taken
    }

    /// Lets its body go, although it may be [member locked]. That leaves along +Z at [param speed]
    /// meters a second, besides the socket's own velocity.
    #[func(gd_self)]
    fn eject(this: Gd<Self>, #[opt(default = 0.0)] speed: f32) {
        let Ok(speed) = between(-MOST_SPEED, MOST_SPEED)(speed) else {
            return godot_error!("HandSocket3D.eject: speed must be a number, not NaN.");
        };
        let id = this.instance_id();
        with(|all| all.eject(id, speed));
        settle();
        notices::emit_of(id);
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.enabled = enabled;
        self.apply();
    }

    #[func]
    fn set_accept_groups(&mut self, groups: Array<StringName>) {
        self.accept_groups = groups;
        self.apply();
    }

    #[func]
    fn set_initial_body(&mut self, body: Option<Gd<RigidBody3D>>) {
        self.initial_body.set(body);
        let (id, body) = (self.base().instance_id(), self.initial_body.get());
        if self.is_connected {
            with(|all| {
                if let Some(socket) = all.sockets.all.get_mut(&id) {
                    socket.initial = body.map(|body| body.instance_id());
                }
            });
        }
        self.apply();
    }

    #[func]
    fn set_locked(&mut self, locked: bool) {
        self.locked = locked;
        self.apply();
    }

    #[func]
    fn set_guide_length(&mut self, length: f32) {
        let length = between(0.0, 100.0)(length);
        store(&mut self.guide_length, length, "HandSocket3D.guide_length");
        self.apply();
    }

    #[func]
    fn set_snap_time(&mut self, time: f32) {
        store(
            &mut self.snap_time,
            between(0.0, 60.0)(time),
            "HandSocket3D.snap_time",
        );
        self.apply();
    }

    #[func]
    fn set_show_preview(&mut self, shows: bool) {
        self.show_preview = shows;
        self.apply();
    }

    #[func]
    fn _get_content(&self) -> NodePath {
        let body = match (self.base().is_inside_tree(), self.last_body) {
            _ if !self.is_connected => return self.saved_path.clone(),
            (false, Some(Some(id))) => Gd::<Node>::try_from_instance_id(id).ok(),
            _ => self.get_body().map(Gd::upcast),
        };
        let top = |node: Gd<Node>| std::iter::successors(Some(node), |it| it.get_parent()).last();
        let body = body.filter(|body| top(body.clone()) == top(self.to_gd().upcast()));
        body.map_or(".".into(), |body| self.base().get_path_to(&body))
    }

    #[func]
    fn _set_content(&mut self, path: NodePath) {
        self.saved_path = path;
    }
}

impl HandSocket3D {
    pub fn settings(&self) -> Settings {
        Settings {
            enabled: self.enabled,
            groups: self.accept_groups.clone(),
            snap_time: self.snap_time,
            guide_length: self.guide_length,
            locked: self.locked,
            show_preview: self.show_preview,
        }
    }

    fn apply(&mut self) {
        let (id, settings) = (self.base().instance_id(), self.settings());
        if is_in_editor() {
            self.base_mut().update_gizmos();
            self.base_mut().update_configuration_warnings();
        } else if self.is_connected {
            with(|all| {
                all.sockets.all.get_mut(&id)?.settings = settings;
                all.sockets.locate(id);
                all.wake(id);
                Some(())
            });
        }
    }

    /// The body that it had when it last left the tree or was saved, or else `initial_body`.
    fn first_body(&self) -> Option<InstanceId> {
        match self.last_body {
            Some(last) => last,
            None if self.saved_path.is_empty() => Some(self.initial_body.get()?.instance_id()),
            None => Some(
                self.base()
                    .get_node_or_null(&self.saved_path)?
                    .instance_id(),
            ),
        }
    }

    fn enter(&mut self) {
        let (mut node, id) = (self.to_gd().upcast::<Area3D>(), self.base().instance_id());
        if !std::mem::replace(&mut self.is_connected, true) {
            notices::on_leaving(node.clone().upcast(), leave);
            for (signal, is_inside) in [("body_entered", true), ("body_exited", false)] {
                let note = move |arguments: &[&Variant]| {
                    let Some(body) = arguments.first().and_then(|body| body.object_id()) else {
                        return;
                    };
                    with(|all| match is_inside {
                        true => all.sockets.overlaps.insert((body, id)),
                        false => all.sockets.overlaps.remove(&(body, id)),
                    });
                };
                node.connect(signal, &Callable::from_fn("tangible_note_overlap", note));
            }
        }
        let socket = Socket {
            node,
            settings: self.settings(),
            content: None,
            hovered: None,
            barred: None,
            initial: self.first_body(),
        };
        with(|all| all.sockets.all.insert(id, socket));
        self.apply();
    }

    /// Takes its body along. It can run user code.
    fn follow(&mut self) -> Option<InstanceId> {
        let id = self.base().instance_id();
        let body = with(|all| {
            all.sockets.locate(id);
            let socket = all
                .sockets
                .all
                .get_mut(&id)
                .filter(|it| is_in_tree(&it.node))?;
            let (content, place) = (socket.content.as_mut()?, pose_of(&socket.node)?.translation);
            let has_moved = content.note_place(place) > LEAST_MOVE;
            let body = content.body;
            all.mounts.get_mut(&body)?.presence.has_roamed |= has_moved;
            all.review_presence(body);
            Some(body)
        })?;
        let _guard = self.base_mut();
        mounted::show(body);
        Some(body)
    }
}

/// Every start has its end. If the socket comes back, it takes the same body again.
fn leave(id: InstanceId) {
    let body = with(|all| {
        let initial = all.sockets.all.get(&id)?.initial;
        let body = all.body_in(id).or(initial);
        all.end_hover(id);
        all.remove(id, 0.0);
        all.sockets.all.remove(&id);
        all.sockets.locate(id);
        body
    });
    if let Ok(mut node) = Gd::<HandSocket3D>::try_from_instance_id(id) {
        node.bind_mut().last_body = Some(body);
    }
    notices::emit_of(id);
}

#[godot_api]
impl IArea3D for HandSocket3D {
    fn init(base: Base<Area3D>) -> Self {
        // It finds a body on any layer, and nothing needs to find it.
        let mut area = base.to_init_gd();
        area.set_collision_mask(u32::MAX);
        area.set_collision_layer(0);
        Self {
            enabled: true,
            accept_groups: Array::new(),
            initial_body: NodeRef::default(),
            locked: false,
            guide_length: 0.0,
            snap_time: 0.15,
            show_preview: true,
            content: PhantomVar::default(),
            saved_path: NodePath::default(),
            last_body: None,
            is_connected: false,
            base,
        }
    }

    // A script's `_enter_tree` would replace the virtual method, but not this.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if is_in_editor() => {
                recheck_after_edits(&self.to_gd().upcast());
            }
            Node3DNotification::ENTER_TREE => self.enter(),
            _ if !self.is_connected => {}
            Node3DNotification::READY => {
                let id = self.base().instance_id();
                with(|all| all.take_initial(id));
                let _guard = self.base_mut();
                mounted::show_moved();
            }
            Node3DNotification::TRANSFORM_CHANGED => drop(self.follow()),
            Node3DNotification::RESET_PHYSICS_INTERPOLATION => {
                let body = self
                    .follow()
                    .and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
                let base = self.base_mut();
                if let Some(mut body) = body.filter(|body| !base.is_ancestor_of(body)) {
                    body.reset_physics_interpolation();
                }
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of_socket(
            &self.to_gd().upcast(),
            &self.settings(),
            self.initial_body.get(),
        )
    }
}
