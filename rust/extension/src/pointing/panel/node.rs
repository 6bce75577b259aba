//! The panel's node: its properties and its life in the tree.

use glam::Vec2;
use godot::classes::notify::Node3DNotification;
use godot::classes::{
    Control, Engine, IStaticBody3D, InputEvent, LineEdit, StaticBody3D, SubViewport, TextEdit,
    Viewport,
};
use godot::prelude::*;
use tangible_interaction::pointing::Surface;

use super::face::{PANEL_LAYER, PanelFace, set_shown};
use super::parts::Parts;
use super::redraw::Redraw;
use crate::convert;
use crate::report::WarnOnce;
use crate::validate::{between, store};

/// Pixels along one side.
const MAX_RESOLUTION: i32 = 8192;

/// A flat panel in the world that shows [Control] nodes, for hands to touch and point at.
///
/// Set its [member scene]. Every [HandRaycaster] then sends those controls real mouse events, so
/// they need no changes. Dragging scrolls lists, as on a touch screen, and a focused text field
/// brings up a keyboard.
///
/// The panel faces +Z and is on layer 23. Hidden, it takes no input and stops nothing. It stops a
/// [PhysicsHandSkeleton] only if that hand's mask includes its layer. As a child of a hand it is a
/// wrist menu, which only the other hand operates.
#[derive(GodotClass)]
#[class(tool, base = StaticBody3D)]
pub struct HandPanel3D {
    /// The user interface to show. Its root is usually a [Control] that fills its parent.
    #[export]
    #[var(set)]
    scene: Option<Gd<PackedScene>>,
    /// Width and height in meters.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    pub(super) size: Vector2,
    /// Width and height in pixels. Give it the proportions of [member size].
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:px")]
    resolution: Vector2i,
    /// Whether a keyboard appears below the panel while a [LineEdit] or [TextEdit] on it is being
    /// edited. A field whose `virtual_keyboard_enabled` is off gets none.
    #[export]
    pub(super) show_keyboard: bool,

    /// Whether the world shows through where the controls draw nothing.
    #[export_group(name = "Rendering")]
    #[export]
    #[var(set)]
    transparent: bool,
    /// Renders in every frame in which the panel is in view. Otherwise it renders only when a
    /// control changes, or while it holds a popup, shader, video, viewport or particles. Turn this
    /// on for a texture that changes by itself, such as a [ViewportTexture].
    #[export]
    render_continuously: bool,

    parts: Option<Parts>,
    /// The root of `scene`. None until it is first needed.
    instance: Option<InstanceId>,
    redraw: Redraw,
    pub(super) keyboard: Keyboard,
    /// An input event is inside the viewport, which must outlive it.
    dispatching: bool,
    base: Base<StaticBody3D>,
}

#[derive(Default)]
pub(super) struct Keyboard {
    /// An internal child of the panel. It may have been freed.
    pub node: Option<Gd<HandPanel3D>>,
    pub is_shown: bool,
    pub missing: WarnOnce,
}

#[godot_api]
impl HandPanel3D {
    /// The viewport that holds the controls. Scripts may add their own to it.
    #[func]
    pub(super) fn get_sub_viewport(&mut self) -> Gd<SubViewport> {
        self.parts().viewport
    }

    /// The root of the instance of [member scene], or `null`.
    #[func]
    fn get_scene_instance(&mut self) -> Option<Gd<Node>> {
        if self.instance.is_none() {
            let scene = self.scene.clone().filter(|scene| scene.can_instantiate())?;
            let mut viewport = self.get_sub_viewport();
            let instance = self.reentrant(|| scene.instantiate())?;
            self.instance = Some(instance.instance_id());
            self.reentrant(|| viewport.add_child(&instance));
        }
        Gd::try_from_instance_id(self.instance?).ok()
    }

    /// The panel that shows the keyboard, or `null` while there is none. It is placed anew each time
    /// that it appears, and scripts may move it from there.
    #[func]
    fn get_keyboard(&self) -> Option<Gd<HandPanel3D>> {
        self.keyboard.shown()
    }

    #[func]
    fn set_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        if scene == self.scene {
            return;
        }
        self.scene = scene;
        let old = self.instance.take().map(Gd::<Node>::try_from_instance_id);
        if let Some(Ok(mut old)) = old {
            // One of its buttons may be what is turning the page, so it goes when the frame ends.
            old.queue_free();
            self.reentrant(|| old.set("visible", &false.to_variant()));
        }
        if self.base().is_inside_tree() {
            self.get_scene_instance();
        }
        self.refresh();
    }

    #[func]
    fn set_size(&mut self, size: Vector2) {
        let side = between(0.001, 1000.0);
        let size = side(size.x).and_then(|x| Ok(Vector2::new(x, side(size.y)?)));
        store(&mut self.size, size, "size");
        self.refresh();
    }

    #[func]
    fn set_resolution(&mut self, resolution: Vector2i) {
        self.resolution = resolution.clamp(Vector2i::splat(2), Vector2i::splat(MAX_RESOLUTION));
        self.refresh();
    }

    #[func]
    fn set_transparent(&mut self, transparent: bool) {
        self.transparent = transparent;
        self.refresh();
    }
}

impl HandPanel3D {
    /// None while it takes no input.
    pub(super) fn face(&self) -> Option<PanelFace> {
        let base = self.base();
        if !base.can_process() || base.is_queued_for_deletion() {
            return None;
        }
        Some(PanelFace {
            id: base.instance_id(),
            space: base.get_world_3d()?.get_space(),
            layer: base.get_collision_layer(),
            surface: self.surface()?,
        })
    }

    pub(super) fn surface(&self) -> Option<Surface> {
        let base = Some(self.base()).filter(|base| base.is_inside_tree())?;
        let (pose, scale) = convert::pose_and_scale(base.get_global_transform())?;
        let size = Vec2::new(self.size.x, self.size.y) * scale.truncate();
        Some(Surface { pose, size })
    }

    /// Lends the viewport for sending input, with no borrow held. Does nothing if the panel is
    /// gone or outside the tree.
    pub(super) fn dispatch(panel: InstanceId, send: impl FnOnce(&mut Gd<SubViewport>)) {
        let node = || Gd::<Self>::try_from_instance_id(panel).ok();
        let Some(mut this) = node().filter(|node| node.is_inside_tree()) else {
            return;
        };
        let mut viewport = this.bind_mut().get_sub_viewport();
        let nested = std::mem::replace(&mut this.bind_mut().dispatching, true);
        send(&mut viewport);
        if let Some(mut this) = node() {
            this.bind_mut().dispatching = nested;
        }
    }

    /// Runs engine calls that may reach user code, which may call this node.
    pub(super) fn reentrant<R>(&mut self, run: impl FnOnce() -> R) -> R {
        let _guard = self.base_mut();
        run()
    }

    fn parts(&mut self) -> Parts {
        if let Some(parts) = self.parts.clone().filter(Parts::are_valid) {
            return parts;
        }
        let parts = Parts::new();
        let old = self.parts.replace(parts.clone());
        (self.instance, self.redraw) = Default::default();
        old.iter().for_each(Parts::discard);
        parts.attach(&mut self.base_mut());
        self.refresh();
        parts
    }

    fn refresh(&mut self) {
        if let Some(mut parts) = self.parts.clone().filter(Parts::are_valid) {
            let (size, resolution, transparent) = (self.size, self.resolution, self.transparent);
            self.reentrant(|| parts.configure(size, resolution, transparent));
            self.redraw.request();
        }
        self.base_mut().update_configuration_warnings();
    }

    fn show_or_hide(&mut self) {
        let shown = self.base().is_inside_tree() && self.base().is_visible_in_tree();
        set_shown(self.base().instance_id(), shown);
        self.base_mut().set_process_internal(shown);
        let mut parts = self.parts();
        parts.set_solid(shown);
        self.redraw.set_shown(&mut parts.viewport, shown);
    }

    /// A handler has freed the panel while its viewport still dispatches the event.
    fn rescue_viewport(&mut self) {
        if let Some(parts) = self.parts.take().filter(Parts::are_valid) {
            self.base_mut().remove_child(&parts.viewport);
            // It must be in a tree to finish the event without an error.
            let tree = Engine::singleton()
                .get_main_loop()
                .map(Gd::try_cast::<SceneTree>);
            if let Some(mut root) = tree.and_then(|tree| tree.ok()?.get_root()) {
                self.reentrant(|| root.add_child(&parts.viewport));
            }
            parts.viewport.clone().queue_free();
        }
    }
}

#[godot_api]
impl IStaticBody3D for HandPanel3D {
    fn init(base: Base<StaticBody3D>) -> Self {
        let mut body = base.to_init_gd();
        body.set_collision_layer(PANEL_LAYER);
        body.set_collision_mask(0);
        Self {
            scene: None,
            size: Vector2::new(0.6, 0.4),
            resolution: Vector2i::new(768, 512),
            transparent: false,
            render_continuously: false,
            parts: None,
            instance: None,
            redraw: Redraw::default(),
            show_keyboard: true,
            keyboard: Keyboard::default(),
            dispatching: false,
            base,
        }
    }

    // Unlike `ready` and `process`, notifications arrive even if a script overrides the callbacks.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.show_or_hide();
                self.get_scene_instance();
            }
            Node3DNotification::VISIBILITY_CHANGED if self.base().is_inside_tree() => {
                self.show_or_hide();
            }
            Node3DNotification::EXIT_TREE => set_shown(self.base().instance_id(), false),
            Node3DNotification::INTERNAL_PROCESS => {
                let always = self.render_continuously || Engine::singleton().is_editor_hint();
                let mut viewport = self.get_sub_viewport();
                self.redraw.poll(&mut viewport, always);
                self.review_keyboard(&viewport);
            }
            Node3DNotification::PREDELETE if self.dispatching => self.rescue_viewport(),
            _ => {}
        }
    }

    /// Keys reach only the root viewport, so a focused text field would never see them.
    #[func(gd_self)]
    fn unhandled_key_input(mut this: Gd<Self>, event: Gd<InputEvent>) {
        let viewport = this.bind_mut().get_sub_viewport();
        let typing = focused(&viewport).any(takes_text);
        let outer = this
            .get_viewport()
            .filter(|_| typing && this.is_visible_in_tree());
        if let Some(mut outer) = outer {
            Self::dispatch(this.instance_id(), |viewport| viewport.push_input(&event));
            if outer.is_instance_valid()
                && viewport.is_instance_valid()
                && viewport.is_input_handled()
            {
                outer.set_input_as_handled();
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut warnings = PackedStringArray::new();
        if self.scene.is_none() {
            warnings.push("The panel is blank. Set Scene to a scene of Control nodes.");
        }
        let children = self.base().get_children();
        if children
            .iter_shared()
            .any(|child| child.try_cast::<Control>().is_ok())
        {
            warnings.push(
                "A Control below this node is drawn on the screen, not on the panel. \
                 Save it as a scene and set that as Scene.",
            );
        }
        if (self.size.aspect() / self.resolution.aspect() - 1.0).abs() > 0.05 {
            warnings.push("The picture is stretched. Give Resolution the proportions of Size.");
        }
        warnings
    }
}

fn takes_text(control: Gd<Control>) -> bool {
    control.clone().try_cast::<LineEdit>().is_ok() || control.try_cast::<TextEdit>().is_ok()
}

/// The focused controls of a viewport and of its dialogs.
pub fn focused(viewport: &Viewport) -> impl Iterator<Item = Gd<Control>> + use<> {
    let dialogs: Vec<_> = viewport.get_embedded_subwindows().iter_shared().collect();
    let dialogs = dialogs
        .into_iter()
        .filter_map(|dialog| dialog.gui_get_focus_owner());
    viewport.gui_get_focus_owner().into_iter().chain(dialogs)
}
