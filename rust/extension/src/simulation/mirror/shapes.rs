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
    Convex(Vec<Vec3>),
    Triangles(Vec<Vec3>),
    HeightMap { heights: Vec<f32>, width: usize },
    Plane { normal: Vec3, distance: f32 },
    Ray(f32),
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
        let points = |points: &Variant| {
            Some(
                points
                    .try_to::<PackedVector3Array>()
                    .ok()?
                    .as_slice()
                    .iter()
                    .map(|point| point.glam())
                    .collect(),
            )
        };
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

    pub fn build(&self, stretch: Mat3) -> Option<Shape> {
        match self {
            Self::Box(half_extents) => Shape::cuboid(*half_extents, stretch),
            Self::Sphere(radius) => Shape::sphere(*radius, stretch),
            Self::Capsule { radius, height } => Shape::capsule(*radius, *height, stretch),
            Self::Cylinder { radius, height } => Shape::cylinder(*radius, *height, stretch),
            Self::Convex(points) => Shape::convex(points, stretch),
            Self::Triangles(faces) => Shape::triangles(faces, stretch),
            Self::HeightMap { heights, width } => Shape::height_map(heights, *width, stretch),
            Self::Plane { normal, distance } => Shape::half_space(*normal, *distance, stretch),
            Self::Ray(length) => Shape::ray(Vec3::Z * *length, stretch),
        }
    }
}
