//! The registers, and the stack of open calls.
//!
//! The running function's frame always begins at register 0, so an operand is an index that needs neither a base nor
//! a bounds check. A call moves the caller's live registers to the stack, and its return moves them back.

use super::Heap;
use super::word::{Tag, UNDEFINED, Word};
use crate::model::bytecode::{Address, FunctionCode, Register};

const REGISTER_COUNT: usize = Register::MAX as usize + 1;
const MEMORY_LENGTH: usize = REGISTER_COUNT + REGISTER_COUNT / size_of::<i64>();
/// A call makes at least this many registers undefined.
const MIN_CLEARED_COUNT: usize = 16;
pub(super) const NO_STATE: u32 = u32::MAX;

/// The bits of every register, and then their tags. One pointer reaches both.
pub(super) struct Registers(Box<[i64; MEMORY_LENGTH]>);

impl Registers {
    /// The system zeroes a page when it is first used, so the registers that a model does not use cost nothing.
    pub fn new() -> Self {
        let memory = vec![0; MEMORY_LENGTH];
        Self(memory.try_into().expect("the lengths are equal"))
    }

    #[inline(always)]
    fn split_mut(&mut self) -> (&mut [Tag], &mut [i64]) {
        let (bits, tags) = self.0.split_at_mut(REGISTER_COUNT);
        (bytemuck::cast_slice_mut(tags), bits)
    }

    #[inline(always)]
    pub fn get(&self, register: Register) -> Word {
        let (bits, tags) = self.0.split_at(REGISTER_COUNT);
        Word {
            tag: bytemuck::cast_slice(tags)[usize::from(register)],
            bits: bits[usize::from(register)],
        }
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, word: impl Into<Word>) {
        let (word, (tags, bits)) = (word.into(), self.split_mut());
        tags[usize::from(register)] = word.tag;
        bits[usize::from(register)] = word.bits;
    }

    /// Returns the three registers of a loop.
    #[inline(always)]
    pub fn get_loop_state(&self, first: Register) -> [Word; 3] {
        [
            self.get(first),
            self.get(first.wrapping_add(1)),
            self.get(first.wrapping_add(2)),
        ]
    }

    #[inline(always)]
    pub fn set_consecutive(&mut self, first: Register, words: &[impl Into<Word> + Copy]) {
        for (offset, &word) in words.iter().enumerate() {
            self.set(first.wrapping_add(offset as Register), word);
        }
    }
}

/// Where the result of a call goes, and where its caller resumes. It fits in one processor register.
#[derive(Clone, Copy)]
pub(super) struct Continuation {
    pub address: Address,
    pub target: Register,
    /// The number of the caller's registers that are live.
    pub top: Register,
}

impl Continuation {
    /// Returns the continuation of the call at `address`.
    #[inline(always)]
    pub fn new(address: usize, target: Register, top: Register) -> Self {
        Self {
            address: address as Address + 1,
            target,
            top,
        }
    }
}

/// An open call.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub continuation: Continuation,
    /// The state whose value the call computes, or [`NO_STATE`].
    pub state: u32,
}

#[derive(Default)]
pub(super) struct CallStack {
    pub frames: Vec<Frame>,
    /// The live registers of each caller. They are copied one by one, because a load that spans several recent
    /// stores stalls until those have reached the cache.
    pub saved: Vec<Word>,
    /// The address of the latest `Return` from a call that computes no state.
    pub last_return: Address,
}

impl CallStack {
    /// Saves the caller's registers, and sets up those of `function`, whose address it returns.
    #[inline(always)]
    pub fn push_frame(
        &mut self,
        heap: &mut Heap,
        registers: &mut Registers,
        frame: Frame,
        function: &FunctionCode,
        arguments: &[Word],
    ) -> Address {
        *heap.step_count.get_mut() += u64::from(function.instruction_count);
        self.frames.push(frame);
        let (tags, bits) = registers.split_mut();
        let live = tags.iter().zip(&bits[..frame.continuation.top.into()]);
        self.saved
            .extend(live.map(|(&tag, &bits)| Word { tag, bits }));
        // A fixed length makes the usual case one store.
        tags[..MIN_CLEARED_COUNT].fill(UNDEFINED);
        if let Some(rest @ [_, ..]) =
            tags.get_mut(MIN_CLEARED_COUNT..function.variable_count.into())
        {
            rest.fill(UNDEFINED);
        }
        registers.set_consecutive(0, arguments);
        function.address
    }

    /// Restores the caller's registers.
    #[inline(always)]
    pub fn pop_frame(&mut self, registers: &mut Registers) -> Frame {
        let frame = self.frames.pop().expect("every function has a frame");
        let start = self.saved.len() - usize::from(frame.continuation.top);
        registers.set_consecutive(0, &self.saved[start..]);
        self.saved.truncate(start);
        frame
    }

    pub fn get_byte_count(&self) -> usize {
        size_of_val(&self.frames[..]) + size_of_val(&self.saved[..])
    }
}
