//! Counts heap bytes on request. At other times it adds one branch, so that timings stay true.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    static GROWTH: Cell<Option<isize>> = const { Cell::new(None) };
}

struct Counting;

/// What `make` gives, and by how many bytes it left this thread's heap larger.
pub fn growth<T>(make: impl FnOnce() -> T) -> (T, isize) {
    GROWTH.set(Some(0));
    let made = make();
    (made, GROWTH.take().unwrap_or_default())
}

#[inline]
fn count(gained: usize, lost: usize) {
    if let Some(bytes) = GROWTH.get() {
        GROWTH.set(Some(bytes + gained as isize - lost as isize));
    }
}

// SAFETY: every call goes unchanged to the system's allocator, and counting never allocates.
#[expect(unsafe_code, reason = "an allocator has no safe interface")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size(), 0);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size, layout.size());
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(0, layout.size());
        unsafe { System.dealloc(block, layout) }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_is_kept_counts() {
        let (_kept, bytes) = super::growth(|| {
            let mut kept = vec![0_u8; 10];
            kept.reserve_exact(90);
            drop(kept.clone());
            kept
        });
        assert_eq!(bytes, 100);
    }
}
