//! The innermost loops, with the `unsafe` code that they need.
//!
//! Nothing here fuses a multiplication with an addition, so every instruction set rounds alike.

mod lanes;
mod parts;
mod prefetch;
mod products;
mod sigmoid;

pub use lanes::{Batch, Lanes, Pair, keep_loop_as_written};
pub use parts::Parts;
pub use prefetch::{Prefetched, prefetch};
pub use products::{add, combine, dot, inner};
pub use sigmoid::tabulated_sigmoid;

/// Runs a closure with the widest instructions that this processor has.
///
/// Only inlined code gains, so mark all that it calls `#[inline(always)]`. It is a macro so that a
/// profile names each kernel by the function that it is in. A debug build has the plain
/// instructions only, which saves compiling every kernel three times.
macro_rules! vectorized {
    (|| $work:expr $(,)?) => {{
        #[cfg_attr(
            not(debug_assertions),
            multiversion::multiversion(targets(
                "x86_64+avx512f+avx512dq+avx512vl",
                "x86_64+avx2"
            ))
        )]
        #[cfg_attr(debug_assertions, inline(never))]
        fn kernel<R, F: FnOnce() -> R>(work: F) -> R {
            work()
        }
        kernel(
            #[inline(always)]
            || $work,
        )
    }};
}
pub(crate) use vectorized;
