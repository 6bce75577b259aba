//! Shares a panel's one mouse among the pointers that are on it.
//!
//! The first to press holds the mouse. Another that clicks or starts to drag meanwhile borrows it,
//! and the first presses again afterwards, so typing with two hands loses no key.

use glam::Vec2;
use godot::classes::base_button::ActionMode;
use godot::classes::notify::{ControlNotification, WindowNotification};
use godot::classes::window::Flags;
use godot::classes::{BaseButton, Control, InputEventMouse, SubViewport, Viewport, Window};
use godot::prelude::*;
use tangible_interaction::pointing::{Ending, Event, Hit, Mode};

use super::HandPanel3D;
use super::scrolling::Scrolling;
use crate::pointing::mouse_event;
use crate::pointing::target::Target;

/// A release here ends a press on no control.
const NOWHERE: Vector2 = Vector2::splat(-1e5);
/// Seconds between the presses of a double click.
const DOUBLE_CLICK_TIME: f64 = 0.4;
/// Pixels between them.
const DOUBLE_CLICK_DISTANCE: f32 = 16.0;

enum ButtonState {
    Hovering,
    /// Pressed, but another pointer holds the mouse.
    Waiting,
    Holding {
        control: Option<Gd<Control>>,
        /// The press opened a popup, which may now lie below the pointer.
        opened_popup: bool,
    },
    Scrolling(Scrolling),
    /// Pressed, with nothing left to do.
    Spent,
}

/// One pointer on the panel. Positions are in pixels.
struct Visitor {
    pointer: InstanceId,
    touch: bool,
    position: Vector2,
    anchor: Vector2,
    dragging: bool,
    double_click: bool,
    grip: ButtonState,
}

pub struct PanelMouse {
    pub panel: InstanceId,
    /// The latest to arrive or press comes last.
    visitors: Vec<Visitor>,
    /// Where the viewport believes the mouse to be. None while it is outside.
    position: Option<Vector2>,
    coasting: Option<Scrolling>,
    /// When and where the last press was, unless it completed a double click.
    last_press: Option<(f64, Vector2)>,
}

impl PanelMouse {
    pub fn new(panel: InstanceId) -> Self {
        Self {
            panel,
            visitors: Vec::new(),
            position: None,
            coasting: None,
            last_press: None,
        }
    }

    pub fn handle(&mut self, pointer: InstanceId, event: Event, hit: &Hit<Target>, now: f64) {
        let (mut place, mut visitor) = self.take_visitor(pointer);
        let previous = visitor.position;
        visitor.position = self.to_pixels(hit).unwrap_or(previous);
        visitor.touch = hit.mode == Mode::UiTouch;
        match event {
            Event::Pressed => {
                place = self.visitors.len();
                self.press(&mut visitor, now);
            }
            Event::Dragged(_) => self.drag(&mut visitor, previous),
            Event::Released(ending) => self.release(&mut visitor, ending),
            _ => {}
        }
        if event != Event::Exited {
            self.visitors.insert(place, visitor);
        }
        self.settle();
    }

    /// Scrolls. Returns whether the mouse is still needed.
    pub fn advance(&mut self, delta: f32) -> bool {
        for visitor in &mut self.visitors {
            if let ButtonState::Scrolling(scrolling) = &mut visitor.grip {
                scrolling.advance(delta);
            }
        }
        if self
            .coasting
            .as_mut()
            .is_some_and(|list| !list.advance(delta))
        {
            self.stop_coasting();
        }
        !self.visitors.is_empty() || self.coasting.is_some()
    }

    /// The pointer's record and its place in the list, from which it is removed.
    fn take_visitor(&mut self, pointer: InstanceId) -> (usize, Visitor) {
        if let Some(place) = self.visitors.iter().position(|v| v.pointer == pointer) {
            return (place, self.visitors.remove(place));
        }
        let newcomer = Visitor {
            pointer,
            touch: false,
            position: NOWHERE,
            anchor: NOWHERE,
            dragging: false,
            double_click: false,
            grip: ButtonState::Hovering,
        };
        (self.visitors.len(), newcomer)
    }

    fn press(&mut self, visitor: &mut Visitor, now: f64) {
        let at = visitor.position;
        visitor.double_click = self.last_press.take().is_some_and(|(then, there)| {
            now - then < DOUBLE_CLICK_TIME && there.distance_to(at) < DOUBLE_CLICK_DISTANCE
        });
        self.last_press = (!visitor.double_click).then_some((now, at));
        (visitor.anchor, visitor.grip) = (at, ButtonState::Waiting);
        visitor.dragging = false;
        self.stop_coasting();
        HandPanel3D::dispatch(self.panel, |viewport| close_popups_beside(viewport, at));
    }

    fn drag(&mut self, visitor: &mut Visitor, previous: Vector2) {
        let to_glam = |pixels: Vector2| Vec2::new(pixels.x, pixels.y);
        if !visitor.dragging {
            self.seize(visitor);
            visitor.dragging = true;
            self.last_press = None;
            if let ButtonState::Holding {
                control: Some(control),
                opened_popup: false,
            } = &visitor.grip
                && control.is_instance_valid()
            {
                let so_far = to_glam(visitor.position - visitor.anchor);
                if let Some(scrolling) = Scrolling::find(control, so_far) {
                    self.abandon(visitor);
                    scrolling.announce("scroll_started");
                    visitor.grip = ButtonState::Scrolling(scrolling);
                    return;
                }
                // A finger that rolls on a button still means it; a sweep of the ray does not.
                if !visitor.touch {
                    disarm(control);
                }
            }
        }
        match &mut visitor.grip {
            ButtonState::Holding { .. } => self.move_to(visitor.position, true),
            ButtonState::Scrolling(list) => list.motion.drag(to_glam(visitor.position - previous)),
            _ => {}
        }
    }

    fn release(&mut self, visitor: &mut Visitor, ending: Ending) {
        if ending == Ending::Clicked {
            self.seize(visitor);
        }
        match &visitor.grip {
            ButtonState::Holding { opened_popup, .. } => {
                if ending == Ending::Canceled || (*opened_popup && !visitor.dragging) {
                    self.abandon(visitor);
                } else {
                    self.push(&mouse_event::up(self.position.unwrap_or(NOWHERE), false));
                }
            }
            ButtonState::Scrolling(_) => self.stop_coasting(),
            _ => {}
        }
        if let ButtonState::Scrolling(mut list) =
            std::mem::replace(&mut visitor.grip, ButtonState::Hovering)
        {
            list.motion.release();
            self.coasting = Some(list);
            if ending == Ending::Canceled {
                self.stop_coasting();
            }
        }
    }

    /// Gives a free mouse to a pointer that waits for it, or else to the likeliest to press next.
    fn settle(&mut self) {
        let with =
            |grip: fn(&ButtonState) -> bool| self.visitors.iter().position(|v| grip(&v.grip));
        if with(|grip| matches!(grip, ButtonState::Holding { .. })).is_some() {
            return;
        }
        if let Some(place) = with(|grip| matches!(grip, ButtonState::Waiting)) {
            let mut visitor = self.visitors.remove(place);
            self.seize(&mut visitor);
            return self.visitors.insert(place, visitor);
        }
        let hovering = self
            .visitors
            .iter()
            .filter(|v| matches!(v.grip, ButtonState::Hovering));
        match hovering.max_by_key(|visitor| visitor.touch) {
            Some(visitor) => self.move_to(visitor.position, false),
            None if self.position.take().is_some() => {
                HandPanel3D::dispatch(self.panel, |viewport| viewport.notify_mouse_exited());
            }
            None => {}
        }
    }

    /// Presses the mouse for a pointer that waits, taking it from any that holds it.
    fn seize(&mut self, visitor: &mut Visitor) {
        if !matches!(visitor.grip, ButtonState::Waiting) {
            return;
        }
        let mut others = std::mem::take(&mut self.visitors);
        for other in &mut others {
            if let ButtonState::Holding { control, .. } = &other.grip {
                let done = control.as_ref().is_some_and(acts_on_press);
                self.abandon(other);
                other.grip = if done {
                    ButtonState::Spent
                } else {
                    ButtonState::Waiting
                };
            }
        }
        self.visitors = others;

        // Controls may have moved under a still mouse, and only motion finds them.
        self.position = self.position.map(|_| NOWHERE);
        self.move_to(visitor.anchor, false);
        let control = self
            .viewport()
            .and_then(|viewport| hovered_control(&viewport));
        let popups = self.popup_count();
        self.push(&mouse_event::down(visitor.anchor, visitor.double_click));
        visitor.grip = ButtonState::Holding {
            control,
            opened_popup: self.popup_count() > popups,
        };
        if visitor.dragging {
            self.move_to(visitor.position, true);
        }
    }

    /// Lets go of the mouse so that nothing is clicked or dropped.
    fn abandon(&mut self, visitor: &Visitor) {
        if let ButtonState::Holding {
            control: Some(control),
            ..
        } = &visitor.grip
        {
            disarm(control);
        }
        HandPanel3D::dispatch(self.panel, |viewport| {
            if viewport.gui_is_dragging() {
                viewport.gui_cancel_drag();
            }
        });
        self.push(&mouse_event::up(NOWHERE, true));
        self.position = self.position.map(|_| NOWHERE);
    }

    fn stop_coasting(&mut self) {
        if let Some(list) = self.coasting.take() {
            list.announce("scroll_ended");
        }
    }

    fn move_to(&mut self, position: Vector2, held: bool) {
        let previous = self.position.replace(position);
        if previous.is_none() {
            HandPanel3D::dispatch(self.panel, |viewport| viewport.notify_mouse_entered());
        }
        if previous != Some(position) {
            let from = previous.filter(|&from| from != NOWHERE).unwrap_or(position);
            self.push(&mouse_event::motion(position, position - from, held));
        }
    }

    fn push(&self, event: &Gd<InputEventMouse>) {
        HandPanel3D::dispatch(self.panel, |viewport| viewport.push_input(event));
    }

    fn node(&self) -> Option<Gd<HandPanel3D>> {
        Gd::try_from_instance_id(self.panel).ok()
    }

    fn viewport(&self) -> Option<Gd<SubViewport>> {
        Some(self.node()?.bind_mut().get_sub_viewport())
    }

    fn popup_count(&self) -> usize {
        let viewport = self.viewport();
        viewport.map_or(0, |viewport| viewport.get_embedded_subwindows().len())
    }

    fn to_pixels(&self, hit: &Hit<Target>) -> Option<Vector2> {
        let uv = self.node()?.bind().surface()?.to_uv(hit.position);
        Some(Vector2::new(uv.x, uv.y) * self.viewport()?.get_size().to_vector2())
    }
}

/// Looks into popups too, which are viewports of their own.
fn hovered_control(viewport: &Viewport) -> Option<Gd<Control>> {
    viewport.gui_get_hovered_control().or_else(|| {
        let popups = viewport.get_embedded_subwindows();
        popups
            .iter_shared()
            .find_map(|popup| popup.gui_get_hovered_control())
    })
}

/// Godot closes a popup when the window below it takes the focus, but a panel is no window.
fn close_popups_beside(viewport: &Viewport, position: Vector2) {
    let windows: Vec<_> = viewport.get_embedded_subwindows().iter_shared().collect();
    let is_hit = |window: &Gd<Window>| {
        let rect = Rect2i::new(window.get_position(), window.get_size());
        rect.to_rect2().contains_point(position)
    };
    if !windows.iter().any(is_hit) {
        for mut window in windows.into_iter().filter(Gd::is_instance_valid) {
            if window.get_flag(Flags::POPUP) {
                window.notify(WindowNotification::WM_CLOSE_REQUEST);
            }
        }
    }
}

/// Pressing such a button again would fire it again.
fn acts_on_press(control: &Gd<Control>) -> bool {
    as_button(control).is_some_and(|button| button.get_action_mode() == ActionMode::PRESS)
}

/// A button forgets its press when the list around it starts to scroll.
fn disarm(control: &Gd<Control>) {
    if let Some(mut button) = as_button(control) {
        button.notify(ControlNotification::SCROLL_BEGIN);
    }
}

/// None also if the control has been freed.
fn as_button(control: &Gd<Control>) -> Option<Gd<BaseButton>> {
    Gd::try_from_instance_id(control.instance_id_unchecked()).ok()
}
