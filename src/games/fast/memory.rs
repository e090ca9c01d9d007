//! Zeroed memory for a large table.

#[cfg(not(target_family = "wasm"))]
pub type Memory = memmap2::MmapMut;

/// Taking 50 MB from the system in small pages costs as much as solving in it.
#[cfg(not(target_family = "wasm"))]
pub fn zeroed(bytes: usize) -> Memory {
    let memory = Memory::map_anon(bytes).expect("there is memory for the table");
    #[cfg(target_os = "linux")]
    memory.advise(memmap2::Advice::HugePage).ok();
    memory
}

/// WebAssembly maps no memory. Words, unlike bytes, are aligned for any cell.
#[cfg(target_family = "wasm")]
pub type Memory = Vec<u64>;

#[cfg(target_family = "wasm")]
pub fn zeroed(bytes: usize) -> Memory {
    vec![0; bytes.div_ceil(size_of::<u64>())]
}
