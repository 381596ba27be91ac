//! Ratings for a pool of players, by maximum likelihood on the logistic scale.

mod components;
mod elimination;
mod fit;
mod iterative;
mod laplacian;
mod pool;

pub(super) use pool::Ratings;
