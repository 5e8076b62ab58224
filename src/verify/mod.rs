//! What a correct kernel may give for a sum of products.

mod expected;
mod verifier;

pub use expected::Expected;
pub(crate) use verifier::Total;
pub use verifier::Verifier;
