//! A numeric property that stays within its range, whatever a script assigns.

use std::ops::RangeInclusive;

use godot::meta::shape::GodotShape;
use godot::prelude::*;

use crate::validate::{between, store};

pub struct Bounded {
    property: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
}

impl Bounded {
    pub fn new(property: &'static str, value: f32, range: RangeInclusive<f32>) -> Self {
        Self {
            property,
            value,
            range,
        }
    }

    pub fn get(&self) -> f32 {
        self.value
    }
}

impl GodotConvert for Bounded {
    type Via = f32;

    fn godot_shape() -> GodotShape {
        f32::godot_shape()
    }
}

impl Var for Bounded {
    type PubType = f32;

    fn var_get(field: &Self) -> f32 {
        field.value
    }

    fn var_set(field: &mut Self, value: f32) {
        let checked = between(*field.range.start(), *field.range.end())(value);
        store(&mut field.value, checked, field.property);
    }

    fn var_pub_get(field: &Self) -> f32 {
        field.value
    }

    fn var_pub_set(field: &mut Self, value: f32) {
        Self::var_set(field, value);
    }
}

impl Export for Bounded {}
