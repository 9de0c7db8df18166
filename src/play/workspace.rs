//! Working memory that a thread's updates share, which keeps entities small and it in the cache.

use std::cell::RefCell;
use std::thread::LocalKey;

use bedrock_anim::internal::Scratch;

/// Lends a thread's workspace. It is taken only when a host's query is itself updating something,
/// and that update gets a new one.
#[inline]
pub(crate) fn borrow<T: Default>(
    workspace: &'static LocalKey<RefCell<T>>,
    work: impl FnOnce(&mut T),
) {
    workspace.with(|workspace| {
        let (mut shared, mut own) = (workspace.try_borrow_mut(), None);
        work(shared.as_deref_mut().unwrap_or_else(|_| own.insert(T::default())));
    });
}

/// Lends the scratch space for one entity at a time.
#[inline]
pub(crate) fn with_single_scratch(work: impl FnOnce(&mut Scratch)) {
    thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
    borrow(&SCRATCH, work);
}
