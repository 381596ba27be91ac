//! Who reads what next, and whose product is due. All that the workers share is here.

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
    /// The inputs that are started but not wholly delivered. The first is the one that is due.
    lanes: VecDeque<Lane<'a, D>>,
    /// The index of the first lane's input.
    first: usize,
    waiting_bytes: usize,
    sleepers: usize,
    is_delivering: bool,
    is_stopped: bool,
}

/// One input on its way through.
struct Lane<'a, D> {
    supply: Supply<'a>,
    /// How many chunks have been claimed, and how many numbered.
    claimed: usize,
    numbered: usize,
    /// Where the next chunk to be numbered starts.
    origin: Origin,
    /// For each claimed chunk that is not yet delivered: its product and size, once it has one.
    products: VecDeque<Option<(D, usize)>>,
}

enum Supply<'a> {
    Idle(Box<ChunkReader<'a>>),
    BeingRead,
    Exhausted,
}

impl<'a, D> Lane<'a, D> {
    fn new(supply: Supply<'a>) -> Lane<'a, D> {
        Lane { supply, claimed: 0, numbered: 0, origin: Origin::default(), products: VecDeque::new() }
    }
}

impl<'a, D> State<'a, D> {
    fn lane(&mut self, ticket: Ticket) -> &mut Lane<'a, D> {
        &mut self.lanes[ticket.input - self.first]
    }
}

impl<'a, D> Schedule<'a, D> {
    pub fn new(inputs: usize, threads: usize) -> Schedule<'a, D> {
        let state = State {
            lanes: VecDeque::new(),
            first: 0,
            waiting_bytes: 0,
            sleepers: 0,
            is_delivering: false,
            is_stopped: false,
        };
        Schedule { state: Mutex::new(state), changed: Condvar::new(), inputs, threads }
    }

    /// For one input that is open already, and one thread.
    pub fn of_source(source: ChunkReader<'a>) -> Schedule<'a, D> {
        let schedule = Schedule::new(1, 1);
        schedule.lock().lanes.push_back(Lane::new(Supply::Idle(Box::new(source))));
        schedule
    }

    fn lock(&self) -> MutexGuard<'_, State<'a, D>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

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

    /// The next chunk to read, with its source unless that has yet to be opened.
    /// A worker goes on to a later input only while the earlier ones are being read by others.
    pub fn claim(&self) -> Option<(Ticket, Option<ChunkReader<'a>>)> {
        let mut state = self.lock();
        while !state.is_stopped {
            let has_room = state.waiting_bytes < MOST_WAITING;
            let is_ready = |(index, lane): (usize, &Lane<'a, D>)| {
                matches!(lane.supply, Supply::Idle(_))
                    && if index == 0 { lane.products.len() < 4 * self.threads } else { has_room }
            };
            let open = state.lanes.iter().filter(|lane| !matches!(lane.supply, Supply::Exhausted)).count();
            let is_unstarted = state.first + state.lanes.len() < self.inputs;
            let mut index = state.lanes.iter().enumerate().position(is_ready);
            if index.is_none() && is_unstarted && open < self.threads && (has_room || state.lanes.is_empty()) {
                index = Some(state.lanes.len());
                state.lanes.push_back(Lane::new(Supply::BeingRead));
            }
            if let Some(index) = index {
                let input = state.first + index;
                let lane = &mut state.lanes[index];
                let source = match std::mem::replace(&mut lane.supply, Supply::BeingRead) {
                    Supply::Idle(source) => Some(*source),
                    Supply::BeingRead | Supply::Exhausted => None,
                };
                lane.products.push_back(None);
                lane.claimed += 1;
                return Some((Ticket { input, chunk: lane.claimed - 1 }, source));
            }
            if open == 0 && !is_unstarted {
                break;
            }
            state = self.sleep(state);
        }
        None
    }

    /// Lets others read on from the source; or with none, says that the input has ended.
    pub fn release(&self, ticket: Ticket, source: Option<ChunkReader<'a>>) {
        let mut state = self.lock();
        state.lane(ticket).supply = source.map_or(Supply::Exhausted, |source| Supply::Idle(Box::new(source)));
        self.wake(&state);
    }

    /// Takes back a ticket for which the input had no chunk.
    pub fn close(&self, ticket: Ticket, deliver: &impl Fn(D) -> bool) {
        let mut state = self.lock();
        let lane = state.lane(ticket);
        lane.supply = Supply::Exhausted;
        lane.products.pop_back();
        lane.claimed -= 1;
        self.deliver_due(state, deliver);
    }

    /// Where a chunk starts in its file, once the chunks before it have said how long they are.
    pub fn number(&self, ticket: Ticket, starts_file: bool, extent: Origin) -> Option<Origin> {
        let mut state = self.lock();
        while state.lane(ticket).numbered != ticket.chunk {
            if state.is_stopped {
                return None;
            }
            state = self.sleep(state);
        }
        let lane = state.lane(ticket);
        let origin = if starts_file { Origin::default() } else { lane.origin };
        (lane.origin, lane.numbered) = (origin.then(extent), lane.numbered + 1);
        self.wake(&state);
        Some(origin)
    }

    pub fn finish(&self, ticket: Ticket, product: D, size: usize, deliver: &impl Fn(D) -> bool) {
        let mut state = self.lock();
        state.waiting_bytes += size + OVERHEAD;
        let lane = state.lane(ticket);
        let slot = lane.products.len() - (lane.claimed - ticket.chunk);
        lane.products[slot] = Some((product, size + OVERHEAD));
        self.deliver_due(state, deliver);
    }

    /// Delivers all that is due, unless another worker is already doing so.
    fn deliver_due<'s>(&'s self, mut state: MutexGuard<'s, State<'a, D>>, deliver: &impl Fn(D) -> bool) {
        while !state.is_delivering
            && !state.is_stopped
            && let Some(lane) = state.lanes.front_mut()
        {
            if let Some((product, size)) = lane.products.pop_front_if(|product| product.is_some()).flatten() {
                state.is_delivering = true;
                self.wake(&state);
                drop(state);
                let goes_on = deliver(product);
                state = self.lock();
                state.waiting_bytes -= size;
                state.is_delivering = false;
                state.is_stopped |= !goes_on;
            } else if lane.products.is_empty() && matches!(lane.supply, Supply::Exhausted) {
                state.lanes.pop_front();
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
