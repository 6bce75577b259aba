//! Builds large meshes on another thread, since a level takes many frames' time.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;

use tangible_solver::Shape;

#[derive(Default)]
struct Queue {
    shapes: VecDeque<Shape>,
    is_served: bool,
}

/// Its thread ends when the queue is empty.
#[derive(Default)]
pub struct Builder {
    queue: Arc<Mutex<Queue>>,
    thread: Option<JoinHandle<()>>,
}

fn lock(queue: &Mutex<Queue>) -> MutexGuard<'_, Queue> {
    queue.lock().unwrap_or_else(PoisonError::into_inner)
}

fn serve(queue: &Mutex<Queue>) {
    let next = || {
        let mut queue = lock(queue);
        queue.is_served = !queue.shapes.is_empty();
        queue.shapes.pop_front()
    };
    while let Some(shape) = next() {
        shape.build();
    }
}

impl Builder {
    /// An `urgent` shape goes before those that are only built ahead of need.
    pub fn add(&mut self, shape: &Shape, urgent: bool) {
        if !shape.needs_building() {
            return;
        }
        let mut queue = lock(&self.queue);
        match urgent {
            true => queue.shapes.push_front(shape.clone()),
            false => queue.shapes.push_back(shape.clone()),
        }
        if !queue.is_served {
            self.thread.take().map(JoinHandle::join);
            let shared = self.queue.clone();
            // Without a thread, the patches around the actors go on serving.
            self.thread = std::thread::Builder::new()
                .spawn(move || serve(&shared))
                .ok();
            queue.is_served = self.thread.is_some();
        }
    }
}

/// No thread may outlive the library's code.
impl Drop for Builder {
    fn drop(&mut self) {
        lock(&self.queue).shapes.clear();
        self.thread.take().map(JoinHandle::join);
    }
}
