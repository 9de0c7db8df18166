//! The instruction sets that columns run on.

pub use fearless_simd::Level;

/// Every instruction set that this CPU can run, the best last.
pub fn simd_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![Level::baseline()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        best.as_sse4_2().map(Level::Sse4_2).into_iter().chain(best.as_avx2().map(Level::Avx2)),
    );
    levels.push(best);
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// Runs `work` on `N` lanes with this instruction set, as far as it is inlined. One lane gains
/// nothing from that, and is spared the call.
#[inline(always)]
pub fn vectorised<const N: usize, T>(level: Level, work: impl FnOnce() -> T) -> T {
    if N == 1 { work() } else { fearless_simd::dispatch!(level, _ => work()) }
}
