//! Peak heap. Including this file replaces the allocator with a counting one, which would distort
//! timings, so it belongs in a benchmark that times nothing:
//! `#[path = "support/heap.rs"] mod heap;`

use peak_alloc::PeakAlloc;

#[global_allocator]
static ALLOCATOR: PeakAlloc = PeakAlloc;

/// The most bytes that `work` holds at once, its result included. A block that grows counts as
/// both the old and the new one for that moment.
pub fn peak<T>(work: impl FnOnce() -> T) -> usize {
    let before = ALLOCATOR.current_usage();
    ALLOCATOR.reset_peak_usage();
    drop(std::hint::black_box(work()));
    ALLOCATOR.peak_usage() - before
}
