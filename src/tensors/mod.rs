//! Positions as arrays of numbers, in batches of one size. Knows nothing of NumPy.

mod array;
mod batch;
mod batches;
mod layout;

pub use array::{Numbers, Tensor};
pub use batch::TensorBatch;
pub use batches::Tensors;
