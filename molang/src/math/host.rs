//! The functions that a host adds under `math.`.

use std::fmt;
use std::sync::Arc;

type FunctionBody = dyn Fn(&[f32]) -> f32 + Send + Sync;

#[derive(Clone)]
pub(crate) struct HostFunction {
    pub arity: usize,
    pub body: Arc<FunctionBody>,
}

impl fmt::Debug for HostFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fn/{}", self.arity)
    }
}
