//! Decides which chunk a worker reads next, and puts the products in order. All that the workers share is here.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    thread,
};

use crate::{formats::read::ChunkReader, game::record::Origin};

/// How many bytes of products may wait for an earlier input to end.
const MOST_WAITING: usize = 16 << 20;
/// What a waiting product costs beyond its own bytes.
const OVERHEAD: usize = 512;

/// The right to read one chunk.
#[derive(Clone, Copy)]
pub(super) struct Ticket {
    pub input: usize,
    chunk: usize,
}

pub(super) struct Schedule<'a, D> {
    state: Mutex<State<'a, D>>,
    changed: Condvar,
    inputs: usize,
    threads: usize,
}

struct State<'a, D> {
    /// The inputs that are started but not wholly delivered. Products are delivered from the first.
    open_inputs: VecDeque<OpenInput<'a, D>>,
    /// The index of the first open input.
    first: usize,
    waiting_bytes: usize,
    sleepers: usize,
    is_delivering: bool,
    is_stopped: bool,
}

/// An input that is being read, or that has products yet to be delivered.
struct OpenInput<'a, D> {
    reader: ReaderState<'a>,
    /// How many chunks have been claimed, and how many numbered.
    claimed: usize,
    numbered: usize,
    /// Where the next chunk to be numbered starts.
    origin: Origin,
    /// For each claimed chunk that is not yet delivered: its product and size, once it has one.
    products: VecDeque<Option<(D, usize)>>,
}

enum ReaderState<'a> {
    Idle(Box<ChunkReader<'a>>),
    BeingRead,
    Exhausted,
}

impl<'a, D> OpenInput<'a, D> {
    fn new(reader: ReaderState<'a>) -> OpenInput<'a, D> {
        OpenInput { reader, claimed: 0, numbered: 0, origin: Origin::default(), products: VecDeque::new() }
    }
}

impl<'a, D> State<'a, D> {
    fn open_input(&mut self, ticket: Ticket) -> &mut OpenInput<'a, D> {
        &mut self.open_inputs[ticket.input - self.first]
    }
}

impl<'a, D> Schedule<'a, D> {
    pub fn new(inputs: usize, threads: usize) -> Schedule<'a, D> {
        let state = State {
            open_inputs: VecDeque::new(),
            first: 0,
            waiting_bytes: 0,
            sleepers: 0,
            is_delivering: false,
            is_stopped: false,
        };
        Schedule { state: Mutex::new(state), changed: Condvar::new(), inputs, threads }
    }

    /// For one input that is open already, and one thread.
    pub fn of_reader(reader: ChunkReader<'a>) -> Schedule<'a, D> {
        let schedule = Schedule::new(1, 1);
        schedule.lock().open_inputs.push_back(OpenInput::new(ReaderState::Idle(Box::new(reader))));
        schedule
    }

    fn lock(&self) -> MutexGuard<'_, State<'a, D>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until another worker changes the state.
    fn sleep<'s>(&self, mut state: MutexGuard<'s, State<'a, D>>) -> MutexGuard<'s, State<'a, D>> {
        state.sleepers += 1;
        state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        state.sleepers -= 1;
        state
    }

    fn wake(&self, state: &State<'a, D>) {
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    /// The next chunk to read, with its reader unless that has yet to be opened.
    /// A worker goes on to a later input only while the earlier ones are being read by others.
    pub fn claim(&self) -> Option<(Ticket, Option<ChunkReader<'a>>)> {
        let mut state = self.lock();
        while !state.is_stopped {
            let has_room = state.waiting_bytes < MOST_WAITING;
            let is_ready = |(index, open_input): (usize, &OpenInput<'a, D>)| {
                let may_run_ahead = if index == 0 { open_input.products.len() < 4 * self.threads } else { has_room };
                matches!(open_input.reader, ReaderState::Idle(_)) && may_run_ahead
            };
            let open = state
                .open_inputs
                .iter()
                .filter(|open_input| !matches!(open_input.reader, ReaderState::Exhausted))
                .count();
            let is_unstarted = state.first + state.open_inputs.len() < self.inputs;
            let mut index = state.open_inputs.iter().enumerate().position(is_ready);
            if index.is_none() && is_unstarted && open < self.threads && (has_room || state.open_inputs.is_empty()) {
                index = Some(state.open_inputs.len());
                state.open_inputs.push_back(OpenInput::new(ReaderState::BeingRead));
            }
            if let Some(index) = index {
                let input = state.first + index;
                let open_input = &mut state.open_inputs[index];
                let reader = match std::mem::replace(&mut open_input.reader, ReaderState::BeingRead) {
                    ReaderState::Idle(reader) => Some(*reader),
                    ReaderState::BeingRead | ReaderState::Exhausted => None,
                };
                open_input.products.push_back(None);
                open_input.claimed += 1;
                return Some((Ticket { input, chunk: open_input.claimed - 1 }, reader));
            }
            if open == 0 && !is_unstarted {
                break;
            }
            state = self.sleep(state);
        }
        None
    }

    /// Lets others read on from the reader. None says that the input has ended.
    pub fn release(&self, ticket: Ticket, reader: Option<ChunkReader<'a>>) {
        let mut state = self.lock();
        state.open_input(ticket).reader =
            reader.map_or(ReaderState::Exhausted, |reader| ReaderState::Idle(Box::new(reader)));
        self.wake(&state);
    }

    /// Takes back a ticket for which the input had no chunk.
    pub fn close(&self, ticket: Ticket, deliver: &impl Fn(D) -> bool) {
        let mut state = self.lock();
        let open_input = state.open_input(ticket);
        open_input.reader = ReaderState::Exhausted;
        open_input.products.pop_back();
        open_input.claimed -= 1;
        self.deliver_due(state, deliver);
    }

    /// Where a chunk starts in its file, once the chunks before it have said how long they are.
    pub fn number(&self, ticket: Ticket, starts_file: bool, extent: Origin) -> Option<Origin> {
        let mut state = self.lock();
        while state.open_input(ticket).numbered != ticket.chunk {
            if state.is_stopped {
                return None;
            }
            state = self.sleep(state);
        }
        let open_input = state.open_input(ticket);
        let origin = if starts_file { Origin::default() } else { open_input.origin };
        open_input.origin = origin.then(extent);
        open_input.numbered += 1;
        self.wake(&state);
        Some(origin)
    }

    /// Stores a chunk's product, and delivers those that are next in order.
    pub fn finish(&self, ticket: Ticket, product: D, size: usize, deliver: &impl Fn(D) -> bool) {
        let mut state = self.lock();
        state.waiting_bytes += size + OVERHEAD;
        let open_input = state.open_input(ticket);
        let slot = open_input.products.len() - (open_input.claimed - ticket.chunk);
        open_input.products[slot] = Some((product, size + OVERHEAD));
        self.deliver_due(state, deliver);
    }

    /// Delivers the products that are next in order, unless another worker is already doing so.
    fn deliver_due<'s>(&'s self, mut state: MutexGuard<'s, State<'a, D>>, deliver: &impl Fn(D) -> bool) {
        while !state.is_delivering
            && !state.is_stopped
            && let Some(open_input) = state.open_inputs.front_mut()
        {
            if let Some((product, size)) = open_input.products.pop_front_if(|product| product.is_some()).flatten() {
                state.is_delivering = true;
                self.wake(&state);
                drop(state);
                let goes_on = deliver(product);
                state = self.lock();
                state.waiting_bytes -= size;
                state.is_delivering = false;
                state.is_stopped |= !goes_on;
            } else if open_input.products.is_empty() && matches!(open_input.reader, ReaderState::Exhausted) {
                state.open_inputs.pop_front();
                state.first += 1;
            } else {
                break;
            }
        }
        self.wake(&state);
    }

    /// While it lives, a panic stops the other workers too, instead of leaving them waiting.
    pub fn stop_on_panic(&self) -> impl Drop {
        struct Guard<'s, 'a, D>(&'s Schedule<'a, D>);

        impl<D> Drop for Guard<'_, '_, D> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0.lock().is_stopped = true;
                    self.0.changed.notify_all();
                }
            }
        }

        Guard(self)
    }
}
