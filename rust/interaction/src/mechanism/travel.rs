//! How far a control can move, and what it does when left alone.
//!
//! Positions are meters or radians, and forces newtons or newton meters, as suits the axis.
//! Friction, a spring and detents are all one force-limited velocity motor, which cannot ring.

/// Seconds in which the weakest spring takes a control through its whole travel, and the weakest
/// detent from one to the next. A heavy door would otherwise never close.
const SLOWEST_RETURN: f32 = 1.5;
const SLOWEST_DETENT: f32 = 0.2;
/// Seconds for the whole travel under a spring, at the least. A slapped button so stays down while
/// the hand bounces on it.
const FASTEST_RETURN: f32 = 0.1;
/// The share of its force that the motor counts on for braking.
const BRAKING: f32 = 0.5;
/// The share of the way between two detents by which a control must pass the middle to click.
const CLICK_MARGIN: f32 = 0.1;
/// The share of its travel within which a slow control has arrived.
const ARRIVED: f32 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Travel {
    /// The positions at the values 0 and 1, in either order.
    pub ends: [f32; 2],
    /// Newtons, at the end of [`Bulk::lever`].
    pub resistance: f32,
    /// Detents, evenly spaced from end to end. 0 is smooth.
    pub steps: u32,
    /// The value that a spring returns it to.
    pub rest: Option<f32>,
}

/// What the body's mass and shape come to, on its axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bulk {
    /// kg, or kg m². Above 0.
    pub inertia: f32,
    /// Meters from a hinge's axis to its rim. 1 for a body that slides.
    pub lever: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub position: f32,
    /// Per second.
    pub rate: f32,
}

/// Drives towards `rate` with at most `force`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    pub rate: f32,
    pub force: f32,
}

/// A loose body that touches a control.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Impact {
    /// kg.
    pub mass: f32,
    /// The meters by which the control gives way at the contact, for each unit of its travel.
    pub lever: f32,
    /// m/s into the control's surface.
    pub speed: f32,
}

impl Impact {
    /// m/s at which the two close.
    pub fn approach(&self, rate: f32) -> f32 {
        self.speed - self.lever * rate
    }

    /// They go on together, with their momentum. A weight does so in each tick, with what gravity
    /// has given it since the last.
    pub fn strike(&self, motion: &mut Motion, bulk: &mut Bulk) {
        let approach = self.approach(motion.rate);
        if approach > 0.0 {
            bulk.inertia += self.mass * self.lever * self.lever;
            motion.rate += self.mass * self.lever * approach / bulk.inertia;
        }
    }
}

impl Travel {
    /// Lower and upper.
    pub fn range(&self) -> [f32; 2] {
        let [a, b] = self.ends;
        [a.min(b), a.max(b)]
    }

    pub fn clamp(&self, position: f32) -> f32 {
        let [lower, upper] = self.range();
        position.clamp(lower, upper)
    }

    pub fn value_at(&self, position: f32) -> f32 {
        let [from, to] = self.ends;
        match from == to {
            true => 0.0,
            false => ((position - from) / (to - from)).clamp(0.0, 1.0),
        }
    }

    pub fn position_of(&self, value: f32) -> f32 {
        self.ends[0] * (1.0 - value) + self.ends[1] * value
    }

    fn gaps(&self) -> f32 {
        self.steps.saturating_sub(1) as f32
    }

    /// The nearest detent. `last` is kept until it is clearly left, so that tremor does not click.
    pub fn step_at(&self, position: f32, last: Option<u32>) -> u32 {
        let place = self.value_at(position) * self.gaps();
        last.filter(|last| (place - *last as f32).abs() < 0.5 + CLICK_MARGIN)
            .unwrap_or(place.round() as u32)
    }

    /// Where it comes to rest from here. None if it stays anywhere.
    fn goal(&self, position: f32) -> Option<f32> {
        let detent = || self.step_at(position, None) as f32 / self.gaps().max(1.0);
        let value = self.rest.or_else(|| (self.steps > 0).then(detent))?;
        Some(self.position_of(value))
    }

    /// The fastest that a spring or a detent moves it.
    pub fn top_speed(&self) -> f32 {
        (self.ends[1] - self.ends[0]).abs() / FASTEST_RETURN
    }

    pub fn motor(&self, position: f32, bulk: Bulk, dt: f32) -> Motor {
        let force = self.resistance * bulk.lever;
        let Some(goal) = self.goal(position) else {
            return Motor { rate: 0.0, force };
        };
        let span = (self.ends[1] - self.ends[0]).abs();
        let (way, time) = match self.rest {
            Some(_) => (span, SLOWEST_RETURN),
            None => (span / self.gaps().max(1.0), SLOWEST_DETENT),
        };
        let force = force.max(4.0 * bulk.inertia * way / (time * time));
        let distance = (goal - position).abs();
        let speed = (2.0 * BRAKING * force / bulk.inertia * distance)
            .sqrt()
            .min(0.5 * distance / dt)
            .min(self.top_speed());
        Motor {
            rate: speed.copysign(goal - position),
            force,
        }
    }

    /// One tick with nothing touching it. Returns whether it is still on its way.
    pub fn coast(&self, motion: &mut Motion, bulk: Bulk, dt: f32) -> bool {
        let motor = self.motor(motion.position, bulk, dt);
        let most = motor.force / bulk.inertia * dt;
        motion.rate += (motor.rate - motion.rate).clamp(-most, most);
        let free = motion.position + motion.rate * dt;
        motion.position = self.clamp(free);
        if motion.position != free {
            motion.rate = 0.0;
        }
        let Some(goal) = self.goal(motion.position) else {
            return motion.rate != 0.0;
        };
        let near = ARRIVED * (self.ends[1] - self.ends[0]).abs();
        let has_arrived = (goal - motion.position).abs() <= near && motion.rate.abs() * dt <= near;
        if has_arrived {
            (motion.position, motion.rate) = (goal, 0.0);
        }
        !has_arrived
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DRAWER: Bulk = Bulk {
        inertia: 2.0,
        lever: 1.0,
    };
    const SMOOTH: Travel = Travel {
        ends: [0.0, 0.5],
        resistance: 4.0,
        steps: 0,
        rest: None,
    };

    /// Where it rests, and after how many seconds.
    fn let_go(travel: Travel, bulk: Bulk, position: f32, rate: f32, dt: f32) -> (f32, f32) {
        let mut motion = Motion { position, rate };
        let ticks = (1..10_000).find(|_| !travel.coast(&mut motion, bulk, dt));
        (
            motion.position,
            ticks.expect("it comes to rest") as f32 * dt,
        )
    }

    #[test]
    fn friction_stops_a_drawer_where_its_energy_is_spent() {
        // m v² / 2 F = 0.25 m.
        let (position, _) = let_go(SMOOTH, DRAWER, 0.0, 1.0, 1.0 / 90.0);
        assert!((position - 0.25).abs() < 0.01, "{position}");
        assert_eq!(let_go(SMOOTH, DRAWER, 0.0, 5.0, 1.0 / 90.0).0, 0.5);
    }

    #[test]
    fn a_spring_returns_any_mass_in_time_at_any_tick_rate() {
        let travel = Travel {
            rest: Some(0.4),
            ..SMOOTH
        };
        for inertia in [1e-3, 0.2, 50.0] {
            for dt in [1.0 / 30.0, 1.0 / 90.0, 1.0 / 240.0] {
                let (position, time) = let_go(travel, Bulk { inertia, ..DRAWER }, 0.5, 0.0, dt);
                assert!(
                    (position - 0.2).abs() < 1e-6 && time < 2.0,
                    "{position} {time}"
                );
            }
        }
    }

    #[test]
    fn it_rests_on_the_nearest_detent_with_its_ends_in_either_order() {
        for ends in [[0.0, 0.9], [0.9, 0.0]] {
            let travel = Travel {
                ends,
                steps: 10,
                ..SMOOTH
            };
            for (from, to) in [(0.04, 0.0), (0.06, 0.1), (0.47, 0.5), (0.88, 0.9)] {
                let (position, _) = let_go(travel, DRAWER, from, 0.0, 1.0 / 90.0);
                assert!((position - to).abs() < 1e-6, "{from}: {position}");
            }
        }
    }

    #[test]
    fn tremor_between_two_detents_does_not_click() {
        let travel = Travel { steps: 6, ..SMOOTH };
        assert_eq!(travel.step_at(0.155, Some(1)), 1);
        assert_eq!(travel.step_at(0.145, Some(2)), 2);
        assert_eq!(travel.step_at(0.17, Some(1)), 2);
    }
}
