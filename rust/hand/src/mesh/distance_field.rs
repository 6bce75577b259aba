//! The shape of a right hand, as a signed distance field.

use glam::{Vec3, Vec4};

use crate::{Finger, HandPose, Joint};

const MM: f32 = 0.001;
/// Where the stub of the forearm ends.
const CUFF: f32 = -24.0 * MM;

/// A tapered capsule between two balls (center and radius), and the width of the fillet that joins
/// it to the lumps before it.
struct Lump {
    from: Vec4,
    to: Vec4,
    fillet: f32,
}

/// A distance to the skin in `w`, negative inside, and its gradient in `xyz`.
type Sample = Vec4;

pub struct DistanceField {
    palm: Vec<Lump>,
    fingers: [Vec<Lump>; 5],
}

impl DistanceField {
    pub fn new(hand: &HandPose) -> Self {
        // Offsets from a joint, in millimeters and in that joint's frame. The last is for the radius.
        let ball = |joint: Joint, [x, y, z, grow]: [f32; 4]| {
            let center = hand[joint].transform_point(Vec3::new(x, y, z) * MM);
            center.extend(hand.radius(joint) + grow * MM)
        };
        let lump = |from, to, fillet: f32| Lump {
            from,
            to,
            fillet: fillet * MM,
        };
        let wrist = |offset| ball(Joint::Wrist, offset);

        let mut palm = vec![
            lump(
                wrist([9.0, -40.0, 1.0, -2.0]),
                wrist([10.0, 14.0, 1.0, -4.5]),
                1.0,
            ),
            lump(
                wrist([-9.0, -40.0, 1.0, -2.0]),
                wrist([-11.0, 14.0, 1.0, -4.5]),
                20.0,
            ),
        ];
        for &finger in &Finger::ALL[1..] {
            let base = ball(finger.joints()[0], [0.0, -6.0, 1.0, -2.5]);
            let knuckle = ball(finger.knuckle(), [0.0, -3.0, 0.5, -1.0]);
            palm.push(lump(base, knuckle, 20.0));
        }
        for &finger in &Finger::ALL[1..] {
            let knuckle = |y, z| ball(finger.knuckle(), [0.0, y, z, -3.0]);
            palm.push(lump(knuckle(-20.0, -2.0), knuckle(0.0, -4.1), 7.0));
        }
        let pad = |finger: Finger, x| ball(finger.knuckle(), [x, 4.0, 3.5, -3.5]);
        palm.extend([
            // The pads below the fingers, the heel of the hand, the thumb's ball and its web.
            lump(pad(Finger::Index, -1.0), pad(Finger::Middle, -2.0), 8.0),
            lump(pad(Finger::Middle, -8.0), pad(Finger::Little, 1.0), 8.0),
            lump(
                ball(Joint::LittleMetacarpal, [2.0, 6.0, 2.5, -3.0]),
                ball(Joint::LittleProximal, [-1.0, -20.0, 2.0, 0.0]),
                14.0,
            ),
            lump(
                ball(Joint::ThumbMetacarpal, [0.0, -2.0, 3.0, -3.0]),
                ball(Joint::ThumbMetacarpal, [0.0, 18.0, 6.0, -2.0]),
                14.0,
            ),
            lump(
                wrist([8.0, 16.0, 7.0, -5.0]),
                ball(Joint::ThumbProximal, [0.0, -8.0, 3.0, -1.0]),
                14.0,
            ),
            lump(
                ball(Joint::ThumbProximal, [0.0, -4.0, 2.0, -5.0]),
                ball(Joint::IndexProximal, [0.0, -26.0, 1.0, -3.0]),
                20.0,
            ),
        ]);

        for pair in Finger::ALL[1..].windows(2) {
            let between = |offset| {
                let [a, b] = [pair[0], pair[1]].map(|finger| ball(finger.knuckle(), offset));
                a.midpoint(b)
            };
            // The web slopes from between the knuckles down to the palm.
            let (back, front) = ([0.0, -4.0, -1.0, -3.0], [0.0, 11.0, 4.5, -6.0]);
            palm.push(lump(between(back), between(front), 4.0));
        }

        let fingers = Finger::ALL.map(|finger| {
            let joints = &Joint::ALL[finger.knuckle().index()..=finger.tip().index()];
            let mut lumps = Vec::new();
            for link in joints.windows(2) {
                let slimmer = match link[0] {
                    Joint::ThumbMetacarpal => -2.0,
                    joint if joint == finger.knuckle() => -0.6,
                    _ => 0.1,
                };
                let from = ball(link[0], [0.0, 0.0, 0.0, slimmer]);
                let to = ball(link[1], [0.0, 0.0, 0.0, 0.1]);
                // A finger is wider than it is deep, and each phalanx has a pad.
                let shift = |x, z| (hand[link[0]].rotation * Vec3::new(x, 0.0, z) * MM).extend(0.0);
                for side in [shift(-0.8, 0.0), shift(0.8, 0.0)] {
                    lumps.push(lump(from + side, to + side, 1.0));
                }
                let pad = |along| from.lerp(to, along) + shift(0.0, 0.5);
                lumps.push(lump(pad(0.4), pad(0.8), 1.5));
            }
            lumps
        });
        Self { palm, fingers }
    }

    /// The point of the skin that `point` reaches by going down the field.
    pub fn nearest_skin(&self, mut point: Vec3) -> Vec3 {
        for _ in 0..6 {
            let sample = self.sample(point);
            point -= sample.truncate().normalize_or_zero() * sample.w;
            if sample.w.abs() < 0.1 * MM {
                break;
            }
        }
        point
    }

    fn sample(&self, point: Vec3) -> Sample {
        let palm = union(&self.palm, point);
        // Each finger melts into the palm, but not into its neighbour.
        let mut hand = palm;
        for (finger, lumps) in Finger::ALL.into_iter().zip(&self.fingers) {
            let fillet = if finger == Finger::Thumb { 10.0 } else { 5.0 };
            hand = blend(
                hand,
                blend(palm, union(lumps, point), fillet * MM),
                0.5 * MM,
            );
        }
        -blend(-hand, Vec3::Y.extend(point.y - CUFF), 10.0 * MM)
    }
}

fn union(lumps: &[Lump], point: Vec3) -> Sample {
    lumps.iter().fold(Vec4::W, |field, lump| {
        let (start, axis) = (lump.from.truncate(), (lump.to - lump.from).truncate());
        let along = (point - start).dot(axis) / axis.length_squared().max(f32::MIN_POSITIVE);
        let ball = lump.from.lerp(lump.to, along.clamp(0.0, 1.0));
        let (direction, distance) = (point - ball.truncate()).normalize_and_length();
        blend(field, direction.extend(distance - ball.w), lump.fillet)
    })
}

/// The quadratic smooth minimum of two fields.
fn blend(a: Sample, b: Sample, width: f32) -> Sample {
    let weight = (0.5 + 0.5 * (a.w - b.w) / width).clamp(0.0, 1.0);
    a.lerp(b, weight) - Vec4::W * (0.5 * width * weight * (1.0 - weight))
}
