//! Godot's shapes as plain data, from which the solver's can be built on any thread.

use glam::{Mat3, Vec3};
use godot::classes::physics_server_3d::ShapeType;
use godot::classes::{PhysicsServer3D, Shape3D};
use godot::prelude::*;
use tangible_solver::Shape;

use crate::convert::ToGlam;

pub enum Geometry {
    Box(Vec3),
    Sphere(f32),
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32 },
    Convex(Corners),
    Triangles(Corners),
    HeightMap { heights: Vec<f32>, width: usize },
    Plane { normal: Vec3, distance: f32 },
    Ray(f32),
}

/// Shares the engine's array, which is copied only when someone writes to it.
#[derive(Clone)]
pub struct Corners(pub PackedVector3Array);

// SAFETY: Godot counts the references to a packed array atomically, and this one is only read.
unsafe impl Send for Corners {}
// SAFETY: as above.
unsafe impl Sync for Corners {}

impl AsRef<[Vec3]> for Corners {
    fn as_ref(&self) -> &[Vec3] {
        const { assert!(size_of::<Vector3>() == size_of::<Vec3>()) };
        let points = self.0.as_slice();
        // SAFETY: both types are three `f32` in C's layout.
        unsafe { std::slice::from_raw_parts(points.as_ptr().cast(), points.len()) }
    }
}

/// For a shape that belongs to no body.
pub fn convert_shape(shape: &Gd<Shape3D>) -> Option<Shape> {
    convert_stretched_shape(shape, Mat3::IDENTITY)
}

pub fn convert_stretched_shape(shape: &Gd<Shape3D>, stretch: Mat3) -> Option<Shape> {
    Geometry::read(shape.get_rid())?.build(stretch)
}

impl Geometry {
    /// None for a shape without data, and for kinds that only another engine knows.
    pub fn read(shape: Rid) -> Option<Self> {
        let server = PhysicsServer3D::singleton();
        let data = server.shape_get_data(shape);
        let field = |name: &str| data.try_to::<VarDictionary>().ok()?.get(name);
        let number = |name: &str| field(name)?.try_to_relaxed::<f32>().ok();
        let points = |points: &Variant| points.try_to().ok().map(Corners);
        Some(match server.shape_get_type(shape) {
            ShapeType::BOX => Self::Box(data.try_to::<Vector3>().ok()?.glam()),
            ShapeType::SPHERE => Self::Sphere(data.try_to().ok()?),
            ShapeType::CAPSULE => Self::Capsule {
                radius: number("radius")?,
                height: number("height")?,
            },
            ShapeType::CYLINDER => Self::Cylinder {
                radius: number("radius")?,
                height: number("height")?,
            },
            ShapeType::CONVEX_POLYGON => Self::Convex(points(&data)?),
            ShapeType::CONCAVE_POLYGON => Self::Triangles(points(&field("faces")?)?),
            ShapeType::HEIGHTMAP => Self::HeightMap {
                heights: field("heights")?
                    .try_to::<PackedFloat32Array>()
                    .ok()?
                    .to_vec(),
                width: number("width")? as usize,
            },
            ShapeType::WORLD_BOUNDARY => {
                let plane = data.try_to::<Plane>().ok()?;
                Self::Plane {
                    normal: plane.normal.glam(),
                    distance: plane.d,
                }
            }
            ShapeType::SEPARATION_RAY => Self::Ray(number("length")?),
            _ => return None,
        })
    }

    /// Leaves what is slow to build for later.
    pub fn defer(self, stretch: Mat3) -> Option<Shape> {
        match self {
            Self::Convex(points) => Some(Shape::deferred_convex(Box::new(points), stretch)),
            Self::Triangles(faces) => Some(Shape::deferred_triangles(Box::new(faces), stretch)),
            other => other.build(stretch),
        }
    }

    fn build(&self, stretch: Mat3) -> Option<Shape> {
        match self {
            Self::Box(half_extents) => Shape::cuboid(*half_extents, stretch),
            Self::Sphere(radius) => Shape::sphere(*radius, stretch),
            Self::Capsule { radius, height } => Shape::capsule(*radius, *height, stretch),
            Self::Cylinder { radius, height } => Shape::cylinder(*radius, *height, stretch),
            Self::Convex(points) => Shape::convex(points.as_ref(), stretch),
            Self::Triangles(faces) => Shape::triangles(faces.as_ref(), stretch),
            Self::HeightMap { heights, width } => Shape::height_map(heights, *width, stretch),
            Self::Plane { normal, distance } => Shape::half_space(*normal, *distance, stretch),
            Self::Ray(length) => Shape::ray(Vec3::Z * *length, stretch),
        }
    }
}
