//! Ratings for a pool of players, by maximum likelihood on the logistic scale.

mod components;
mod fit;
mod laplacian;
mod pool;

pub(super) use pool::Ratings;
