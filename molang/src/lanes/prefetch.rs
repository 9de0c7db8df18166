//! Asking for memory before it is needed.

/// Starts to bring the first kilobytes of a value into the cache, and does not wait for them.
#[inline(always)]
pub fn prefetch<T: ?Sized>(value: &T) {
    const CACHE_LINE: usize = 64;
    const MOST_BYTES: usize = 4096;
    let start = std::ptr::from_ref(value).cast::<i8>();
    let before = start.addr() % CACHE_LINE;
    for line in 0..(before + size_of_val(value)).min(MOST_BYTES).div_ceil(CACHE_LINE) {
        prefetch_line(start.wrapping_add(line * CACHE_LINE));
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, address);
    }
}

/// Rust has no stable hint for the other processors.
#[cfg(not(target_arch = "x86_64"))]
fn prefetch_line(_: *const i8) {}
