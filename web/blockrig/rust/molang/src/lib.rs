//! The module behind `blockrig/molang`. It only links the bindings, so that they can be compiled for
//! size while the step that links them vectorises. As one crate they are 17 KB larger gzipped.

use blockrig_js_molang_bindings as _;
