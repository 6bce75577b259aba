//! The limits that bound a load's time and memory.

use std::fmt;
use std::io::{self, Read};

use serde::de::{Deserialize, Deserializer, SeqAccess, Visitor};

use super::Fault;

/// An hour of two hands at 90 Hz takes about 1.2 GiB.
pub const MAX_BYTES: u64 = 8 << 30;

/// Over nine hours at 120 Hz.
pub const MAX_FRAMES: usize = 4_000_000;

/// Of JSON arrays and objects. The format itself needs 6.
pub const MAX_DEPTH: usize = 64;

/// Meters. Far beyond any play space, and far enough inside f32 that blending cannot overflow.
pub const MAX_COORDINATE: f32 = 1e9;

/// Passes JSON text through, and fails with [`Fault::TooDeep`] at the bracket that goes beyond
/// [`MAX_DEPTH`]. serde_json's own limit does not cover the values of unknown keys.
pub struct DepthLimit<R> {
    source: R,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl<R> DepthLimit<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            depth: 0,
            in_string: false,
            escaped: false,
        }
    }

    fn exceeded_by(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => self.escaped = byte == b'\\',
            b'[' | b'{' => self.depth += 1,
            b']' | b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.depth > MAX_DEPTH
    }
}

impl<R: Read> Read for DepthLimit<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.depth > MAX_DEPTH {
            return Err(io::Error::other(Fault::TooDeep));
        }
        let count = self.source.read(buffer)?;
        // The parser gets the text up to that bracket, since an earlier fault is the better message.
        let excess = buffer[..count].iter().position(|b| self.exceeded_by(*b));
        Ok(excess.map_or(count, |at| at + 1))
    }
}

/// What a [`List`] holds.
pub(super) trait Listed {
    /// For messages.
    const PLURAL: &str;
}

/// Keeps the first `N` items of a JSON list, and counts all. A `Vec` would grow without limit.
pub(super) struct List<T, const N: usize> {
    pub items: Vec<T>,
    pub count: usize,
}

impl<T: Listed, const N: usize> List<T, N> {
    pub fn exactly(&self) -> Result<&[T; N], String> {
        let all = self.items.first_chunk().filter(|_| self.count == N);
        all.ok_or_else(|| format!("has {} {} instead of {N}", self.count, T::PLURAL))
    }
}

impl<'de, T: Listed + Deserialize<'de>, const N: usize> Deserialize<'de> for List<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items = Vec::with_capacity(N.min(32));
        deserializer.deserialize_seq(Self { items, count: 0 })
    }
}

impl<'de, T: Listed + Deserialize<'de>, const N: usize> Visitor<'de> for List<T, N> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "a list of {}", T::PLURAL)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element()? {
            self.items.extend((self.count < N).then_some(item));
            self.count += 1;
        }
        Ok(self)
    }
}
