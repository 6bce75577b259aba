//! Reads recordings. The text is streamed, so only the frames are ever in memory.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::error::Category;
use serde_path_to_error::{Segment, Track};

use super::limits::DepthLimit;
use super::stored::{Document, Header};
use super::{Fault, MAX_BYTES, Recording, RecordingError};

impl Recording {
    pub fn load(path: impl AsRef<Path>) -> Result<Self, RecordingError> {
        let path = path.as_ref();
        File::open(path)
            .map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => Fault::Missing,
                _ => Fault::Io(error),
            })
            .and_then(Self::read)
            .map_err(|fault| RecordingError::loading(path.display(), fault))
    }

    /// Reads all of `source`, which needs no buffer of its own.
    pub fn read(mut source: impl Read + Seek) -> Result<Self, Fault> {
        let start = start_of_text(&mut source)?;
        let fault = match parse::<Document>(&mut source, start) {
            Ok(document) => return document.into_recording(),
            Err(fault) => fault,
        };
        // A newer format may fail in its frames before its version is reached.
        if matches!(fault, Fault::Foreign(_) | Fault::BadFrame { .. })
            && let Ok(header) = parse::<Header>(&mut source, start)
        {
            header.check()?;
        }
        Err(fault)
    }
}

/// Checks the size, and returns the offset after any byte-order mark.
fn start_of_text(source: &mut (impl Read + Seek)) -> Result<u64, Fault> {
    let mut first = Vec::new();
    source.rewind()?;
    source.by_ref().take(4).read_to_end(&mut first)?;
    if source.seek(SeekFrom::End(0))? > MAX_BYTES {
        return Err(Fault::TooLarge);
    }
    match first.as_slice() {
        [0xEF, 0xBB, 0xBF, ..] => Ok(3),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [b'{', 0, ..] | [0, b'{', ..] => Err(Fault::WideText),
        _ => Ok(0),
    }
}

fn parse<T: DeserializeOwned>(source: &mut (impl Read + Seek), start: u64) -> Result<T, Fault> {
    source.seek(SeekFrom::Start(start))?;
    let text = BufReader::with_capacity(1 << 16, DepthLimit::new(source.take(MAX_BYTES)));
    let mut json = serde_json::Deserializer::from_reader(text);
    let mut track = Track::new();
    T::deserialize(serde_path_to_error::Deserializer::new(
        &mut json, &mut track,
    ))
    .and_then(|value| json.end().map(|()| value))
    .map_err(|error| explain(error, &Vec::from_iter(&track.path())))
}

fn explain(error: serde_json::Error, path: &[&Segment]) -> Fault {
    let frame = match path {
        [Segment::Map { key }, Segment::Seq { index }, ..] if key == "frames" => Some(*index),
        _ => None,
    };
    let cause = abridged(&error.to_string()).replace("expected f64", "expected a number");
    match (error.classify(), frame) {
        (Category::Io, _) => io::Error::from(error).downcast().unwrap_or_else(Fault::Io),
        (Category::Eof, _) if path.is_empty() && cause.contains("a value") => Fault::Empty,
        (Category::Eof, _) => Fault::CutOff { frame },
        (Category::Syntax, _) => Fault::NotJson { frame, cause },
        (Category::Data, Some(index)) => Fault::BadFrame { index, cause },
        (Category::Data, None) => Fault::Foreign(cause),
    }
}

/// serde quotes a misplaced string in full, however long it is.
fn abridged(message: &str) -> String {
    const KEPT: usize = 100;
    let head = message.char_indices().nth(KEPT);
    let tail = message.char_indices().nth_back(KEPT);
    match head.zip(tail) {
        Some(((head, _), (tail, _))) if head < tail => {
            format!("{}...{}", &message[..head], &message[tail..])
        }
        _ => message.into(),
    }
}
