//! Remembers what the grammar said of short words.
//!
//! Any collection draws on a few thousand spellings of moves, so this pays whether or not its
//! games repeat, and leaves the nom grammar as the only one.

/// A bounded table from a word's bytes to a value. Zero is not a key.
pub(super) struct Memo<K, V, const SLOTS: usize> {
    slots: Box<[(K, V); SLOTS]>,
    used: usize,
    blank: V,
}

pub(super) trait MemoKey: Copy + Default + Eq {
    fn fold(self) -> u64;
}

impl MemoKey for u64 {
    #[inline(always)]
    fn fold(self) -> u64 {
        self
    }
}

impl MemoKey for u128 {
    #[inline(always)]
    fn fold(self) -> u64 {
        self as u64 ^ ((self >> 64) as u64).rotate_left(29)
    }
}

impl<K: MemoKey, V: Copy, const SLOTS: usize> Memo<K, V, SLOTS> {
    /// A word that collides more often than this goes unremembered, so no input is slow.
    const PROBES: usize = 8;

    pub fn new(blank: V) -> Self {
        let slots = vec![(K::default(), blank); SLOTS].try_into();
        Memo { slots: slots.unwrap_or_else(|_| unreachable!("the vector has SLOTS items")), used: 0, blank }
    }

    /// The value for a key. `work_out` makes it if it is not remembered.
    #[inline(always)]
    pub fn get(&mut self, key: K, work_out: impl FnOnce() -> V) -> V {
        // Fibonacci hashing: the top bits of the product choose the slot.
        let home = (key.fold().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2())) as usize;
        let (found, value) = self.slots[home % SLOTS];
        if found == key { value } else { self.probe(home, key, work_out) }
    }

    /// Looks in the slots after `home`, and fills the first empty one. A table that is half full is emptied first.
    #[inline(never)]
    fn probe(&mut self, home: usize, key: K, work_out: impl FnOnce() -> V) -> V {
        if self.used > SLOTS / 2 {
            self.slots.fill((K::default(), self.blank));
            self.used = 0;
        }
        for slot in (home..home + Self::PROBES).map(|slot| slot % SLOTS) {
            if self.slots[slot].0 == K::default() {
                self.slots[slot] = (key, work_out());
                self.used += 1;
            } else if self.slots[slot].0 != key {
                continue;
            }
            return self.slots[slot].1;
        }
        work_out()
    }
}
